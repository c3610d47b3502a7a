"""Store what students hand in, and find the notebook in it."""
