"""Judges a check against a snapshot. `judge.py` is the way in."""
