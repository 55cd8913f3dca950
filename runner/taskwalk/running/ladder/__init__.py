"""Takes a sentence to the cheapest rung: a recording, the grammar, a lesson or the model."""
