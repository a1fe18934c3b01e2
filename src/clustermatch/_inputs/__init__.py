"""Validate the user's arguments, and convert them to label codes, weights and options."""
