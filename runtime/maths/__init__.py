"""Quaternions, vectors, angles and other maths on components-first arrays."""
