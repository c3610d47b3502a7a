"""`regcourse term`: the class across all the graded units."""
