"""Lets an operator ask for a file, TOML unless it says otherwise, before it runs."""

from pathlib import Path
from typing import Any

import bpy

from ...runtime.errors import AimstrideError
from .base import Result, browse, file_filter


class ChoosesToml:
    """List it before the operator's base class."""

    suggested_name = ""
    suffix = ".toml"

    filepath: bpy.props.StringProperty(name="File", subtype="FILE_PATH")
    filter_glob: file_filter([".toml"])

    def invoke(self: Any, context: Any, event: Any) -> Result:
        self.filepath = self.filepath or self.suggested_name
        return browse(self, context)

    def chosen(self) -> Path:
        path = Path(bpy.path.abspath(self.filepath))
        if not self.filepath or path.is_dir():
            raise AimstrideError(f"No file was chosen. Give the name of a {self.suffix} file.")
        return path


class SavesToml(ChoosesToml):
    check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})

    def chosen(self) -> Path:
        return Path(bpy.path.ensure_ext(str(super().chosen()), ".toml"))
