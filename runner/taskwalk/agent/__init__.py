"""The tools that steps can use."""
