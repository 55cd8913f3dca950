"""What can be told of a plan with no screen: which steps need a model, and what would spare it."""
