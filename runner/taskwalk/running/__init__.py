"""Carries a plan out on a screen, and tells what happens as events."""
