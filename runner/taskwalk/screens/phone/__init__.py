"""What Android and iOS share: a tree of views, and what an action means in touches."""
