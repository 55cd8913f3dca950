"""What a model is handed and held to, and what is kept of its work for later."""
