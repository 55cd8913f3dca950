"""Finds the nodes that a target describes, reads what they show, and describes a node again."""
