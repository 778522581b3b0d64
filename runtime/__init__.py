"""Aimstride's simulation and analysis, with no Blender."""
