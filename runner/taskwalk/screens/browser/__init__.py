"""Drives Chromium, Chrome or Edge through Playwright."""
