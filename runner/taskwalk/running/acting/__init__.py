"""Carries literal instructions out: finds each control, guards it, acts, and reads it back."""
