"""`python -m taskwalk` is the same program as `taskwalk`."""

from taskwalk.cli import main

main()
