"""What testers' labels, markers and wordings stand for. Every format shares these."""
