"""What only authoring asks of a pose."""
