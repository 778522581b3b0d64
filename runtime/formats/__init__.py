"""Reads and writes Aimstride's own files."""
