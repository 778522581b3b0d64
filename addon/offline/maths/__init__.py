"""The maths that only authoring needs."""
