"""A test keeps this equal to the manifest's and pyproject's."""

VERSION = "0.4.0"
