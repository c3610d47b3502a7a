"""Commands that write a new unit in `source/`."""
