"""The former home of `taskwalk.processes`."""

from taskwalk.processes import Family, start_python

__all__ = ["Family", "start_python"]
