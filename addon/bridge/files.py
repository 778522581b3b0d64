"""Opens an input in place of the current file, lists the files that it draws on, and saves a copy."""

import glob
import os
import re
from contextlib import suppress
from pathlib import Path

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.formats.files import replacing
from ..offline.wording import listed
from .actions.curves import assigned, clip_range
from .importing.importers import import_file, require_readable
from .quiet import quietly
from .rig.rigify import is_metarig

_COMPRESSED_END = bytes.fromhex("b1ea928f")  # of the Zstandard seek table that ends a compressed .blend
_TILE = re.compile("<UDIM>|<UVTILE>")


def open_input(path: Path, run_scripts: bool = False) -> list[str]:
    """Open or import a file at its true frame rate, and return warnings."""
    path = Path(path)
    require_readable(path)
    warnings = _open_blend(path, run_scripts) if path.suffix.lower() == ".blend" else _import(path)
    names = [each.name for each in bpy.data.objects if each.type == "ARMATURE" and not is_metarig(each)]
    if len(names) > 1:
        warnings.append(f"There are {len(names)} armatures ({listed(names)}), and one is used. --rig NAME picks it.")
    return warnings


def _import(path: Path) -> list[str]:
    with quietly():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    warnings = import_file(path)
    scene = bpy.context.scene
    for each in bpy.data.objects:
        if scene and each.type == "ARMATURE" and (action := assigned(each)):
            with suppress(AimstrideError):  # reported when the clip is read
                scene.frame_start, scene.frame_end = (round(min(max(end, 0), 1e6)) for end in clip_range(action, each))
    return warnings


def _open_blend(path: Path, run_scripts: bool) -> list[str]:
    try:
        with quietly():
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=run_scripts)
            if bpy.context.mode.startswith("EDIT"):
                bpy.ops.object.mode_set(mode="OBJECT")
    except RuntimeError:
        raise AimstrideError(
            f"cannot be opened: it is cut short, damaged, not a .blend file, or from a Blender newer than "
            f"{bpy.app.version_string}. Save it again, or try its .blend1 backup."
        ) from None
    return [
        f'The linked file "{library.filepath}" is missing, so what it holds is too. Restore it, or relocate it.'
        for library in bpy.data.libraries
        if library.is_missing
    ]


def save_copy(path: Path) -> None:
    """Save a copy of the open file, whole or not at all. The open file keeps its own name."""
    with replacing(Path(path).absolute()) as scratch:
        # Saved beside its final place, since Blender rewrites relative paths for the folder that it saves to.
        beside = scratch.parent.with_name(f"{scratch.parent.name}.tmp")
        try:
            with quietly():
                bpy.ops.wm.save_as_mainfile(filepath=str(beside), copy=True, compress=True)
            saved = beside if beside.exists() else beside.with_name(f"{beside.name}.blend")
            _require_whole(saved)
            saved.replace(scratch)
        except RuntimeError as error:
            raise OSError(str(error).strip().rpartition(": ")[2]) from None
        finally:
            for ending in ("", "@", ".blend", ".blend@"):
                beside.with_name(beside.name + ending).unlink(missing_ok=True)


def _require_whole(blend: Path) -> None:
    """Raise if the compressed file's end is missing, which Blender does not report when the disk is full."""
    with blend.open("r+b") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - len(_COMPRESSED_END)))
        if file.read() != _COMPRESSED_END:
            file.write(bytes(2**16))  # for the system's own error
            raise OSError("Blender saved only part of it")


def external_files() -> list[Path]:
    """The open file's libraries and textures, the missing ones too."""
    users = [(each.filepath, each.parent) for each in bpy.data.libraries]
    users += [(each.filepath, each.library) for each in bpy.data.images if each.filepath and not each.packed_file]
    found: list[Path] = []
    for name, library in users:
        path = Path(bpy.path.abspath(name, library=library)).absolute()
        found += path.parent.glob(_TILE.sub("*", glob.escape(path.name))) if _TILE.search(path.name) else [path]
    return found
