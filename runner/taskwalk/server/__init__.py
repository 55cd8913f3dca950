"""Serves runs, the recorder and their page over HTTP and WebSocket."""
