"""Get each student's answers, by running the notebook or as it was saved, and score them."""
