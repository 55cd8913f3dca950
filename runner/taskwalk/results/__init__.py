"""What happened in a run: outcomes, events and the journal."""
