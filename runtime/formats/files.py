"""Reads text as people save it, and writes files whole or not at all."""

import errno
import glob
import io
import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from ..errors import AimstrideError
from ..limits import MAX_NESTING, MAX_TEXT_BYTES

STAGE = "aimstride-part"  # names the scratch folder of a delivery
_MAX_SCRATCH_NAME = 32  # characters before its random part, since Windows limits a path's length


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(min(limit, max(os.fstat(file.fileno()).st_size, 2**20)) + 1)
    except OSError as error:
        raise AimstrideError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if too_large or len(data) > limit:
        raise AimstrideError(f"{path}: is larger than the limit of {limit // 2**20} MB. Is it the right file?")
    return data


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """UTF-8 or UTF-16, with any line ending. Other bytes become U+FFFD, which does no harm in a comment."""
    data = read_bytes(path, limit)
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()
    if damaged := re.search("^[^#\n]*\ufffd", text, re.MULTILINE):
        line = text.count("\n", 0, damaged.start()) + 1
        raise AimstrideError(f"{path}: line {line} is not UTF-8 text. Save the file as UTF-8.")
    return text


@contextmanager
def scratch_folder(parent: Path, name: str) -> Iterator[Path]:
    """A hidden folder for the block. Not tempfile's: on Windows, what is renamed out of that one stays private."""
    folder = parent / f".{name.lstrip('.')[:_MAX_SCRATCH_NAME]}-{uuid.uuid4().hex[:8]}"
    try:
        folder.mkdir(parents=True)
        yield folder
    finally:
        remove_scratch(folder)


def remove_scratch(folder: Path) -> None:
    """Remove a scratch folder, and whatever is beside it under a longer name."""
    for scrap in list(folder.parent.glob(f"{glob.escape(folder.name)}*")):
        shutil.rmtree(scrap, ignore_errors=True)
        with suppress(OSError):
            scrap.unlink()


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """Turns a failure to write the file, or into the folder, into a message for the user."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        path = Path(error.filename2) if error.filename2 else path
        if error.errno == errno.ENOSPC or os.strerror(errno.ENOSPC) in cause:  # Blender gives only the text
            disk = next(filter(os.path.ismount, Path(os.path.realpath(path), "_").parents), path.anchor)
            way_out = f"The disk {disk} is full: free some space there, or choose a folder on another disk"
        else:
            way_out = "Close any program that holds it, free some space, or choose another folder"
        raise AimstrideError(f"{_as_known(path)} cannot be written ({cause}). {way_out}.") from None


def _as_known(path: Path) -> Path:
    """The user knows nothing of the scratch folder in which a delivery is written."""
    scratch = next((each for each in reversed([path, *path.parents]) if each.name.startswith(f".{STAGE}")), None)
    return path if scratch is None else scratch.parent / ("" if path.name.startswith(".") else path.name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path of the same name, which replaces `path` only if the block succeeds."""
    with write_errors(path), scratch_folder(path.parent, path.name) as folder:
        yield folder / path.name
        (folder / path.name).replace(path)


def refuse_deep_nesting(bare: str, source: str, key_depth: int = 0) -> None:
    """`bare` is TOML or JSON without its strings and comments."""
    characters = np.frombuffer(bare.encode(errors="replace"), np.uint8)
    steps = np.isin(characters, list(b"[{")).view(np.int8) - np.isin(characters, list(b"]}"))
    if np.cumsum(steps[steps != 0]).max(initial=key_depth) > MAX_NESTING:
        raise AimstrideError(f"{source}: nests deeper than the limit of {MAX_NESTING}. Is it the right file?")
