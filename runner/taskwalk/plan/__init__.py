"""Turns folders of files into a plan, before any screen opens."""
