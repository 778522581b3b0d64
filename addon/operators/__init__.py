"""Thin shells around services."""
