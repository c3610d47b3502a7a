"""Rebuild a damaged notebook from the release and the student's work."""
