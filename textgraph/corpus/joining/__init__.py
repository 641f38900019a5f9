"""Making one corpus of many files. `join.py` has the steps, in order."""
