"""Commands that write a unit in `source/`."""
