"""Sentences to actions and checks, and back; phrases; variables."""
