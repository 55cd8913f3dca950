"""What the drivers of desktops and phones share."""
