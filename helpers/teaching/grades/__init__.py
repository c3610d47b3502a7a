"""What people decide, and the grade that follows from the scores and those decisions."""
