"""The Blender add-on. Importing this package does not import bpy."""
