"""Looks at a screen over time: waits for it, holds checks to it, and takes its pictures."""
