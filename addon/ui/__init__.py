"""The sidebar. Each module lists its panels and lists in CLASSES."""
