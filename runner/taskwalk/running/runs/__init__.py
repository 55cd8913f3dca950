"""A run as a whole: what it was asked for, who runs when, and its events."""
