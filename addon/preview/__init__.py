"""Plays the simulation on a rig in the viewport."""
