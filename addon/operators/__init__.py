"""Thin shells around services. Each module lists its operators in CLASSES."""
