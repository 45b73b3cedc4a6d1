"""Validate tables and arguments, and match labelled values by name."""
