"""Runs taskwalk from a checkout: `python main.py` is the same program as `taskwalk`."""

from taskwalk.cli import main

if __name__ == "__main__":
    main()
