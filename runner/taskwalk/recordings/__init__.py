"""Stores and looks up what a model worked out."""
