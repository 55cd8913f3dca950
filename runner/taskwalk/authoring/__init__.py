"""Makes and tries tasks on a live screen: the shell, the recorder and the export."""
