"""How each learning management system names its downloads and writes its gradebook."""
