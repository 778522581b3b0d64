"""The only code that knows how Blender stores rigs and actions."""
