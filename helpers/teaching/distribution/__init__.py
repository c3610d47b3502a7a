"""Copies of the course: one to teach from, and the handout for students."""
