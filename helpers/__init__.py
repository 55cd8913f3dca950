"""This project's own tools."""
