"""One file a job. Services take explicit objects and never read bpy.context."""
