"""All that depends on nbgrader. `tests/teaching/test_nbgrader.py` holds the contract."""
