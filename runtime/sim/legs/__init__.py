"""Legs as lines from hip to ankle, kept to what a person's can do."""
