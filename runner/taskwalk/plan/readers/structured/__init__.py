"""Finds cases in what a JSON or YAML file holds, whichever tool wrote it."""
