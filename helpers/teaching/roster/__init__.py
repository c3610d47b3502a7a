"""Who is who, and what the roster and the course file say about each student."""
