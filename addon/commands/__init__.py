"""The command line's commands. They import bpy only once they run."""
