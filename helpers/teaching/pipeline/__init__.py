"""The order of the stages: `grade` and `export`."""
