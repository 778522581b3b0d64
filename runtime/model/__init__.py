"""The data that everything else passes around."""
