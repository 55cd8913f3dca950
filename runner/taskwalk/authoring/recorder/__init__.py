"""Turns what a person does on a mirror of the screen into sentences, by running them."""
