"""The drivers: one for each platform."""
