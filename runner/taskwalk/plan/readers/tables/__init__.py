"""The stages between a table's rows and its cases, which `sheet.py` runs in order."""
