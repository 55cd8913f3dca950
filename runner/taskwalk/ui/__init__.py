"""The vocabulary of screens, and the pure functions that find targets and judge checks."""
