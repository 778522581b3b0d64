"""Each module measures figures for the docs. Run them with `python build.py bench`."""
