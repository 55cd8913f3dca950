"""Runs the test cases that a QA team already has on a real screen."""
