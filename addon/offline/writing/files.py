"""Writes a file whole, names it safely, and tells whether it has changed."""

import hashlib
import json
import re
import unicodedata
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from ....runtime.formats.files import replacing

_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MAX_STEM_BYTES = 150


def file_digest(path: Path) -> str:
    """Empty if it is no file, or cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def model_digest(path: Path) -> str:
    """The same, with the files in which a .gltf keeps its keys and pictures, or an .obj its materials."""
    others = [path.with_suffix(".mtl")] if path.suffix.lower() == ".obj" else []
    if path.suffix.lower() == ".gltf" and path.is_file():
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            document = json.loads(path.read_bytes())
            uris = [each["uri"] for key in ("buffers", "images") for each in document.get(key, ()) if "uri" in each]
            others = [path.parent / unquote(uri) for uri in uris if not uri.startswith("data:")]
    return "".join(map(file_digest, (path, *others)))


@cache
def code_digest() -> str:
    """Installs from git share a version number, so the code itself is what counts, with its scripts and presets."""
    top = Path(__file__).parents[3]
    paths = sorted(path for part in ("addon", "runtime") for path in (top / part).rglob("*"))
    sources = [path for path in paths if path.is_file() and path.parent.name != "__pycache__"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def digest_of(*values: object) -> str:
    """A digest of plain values, arrays and dataclasses, to any depth."""

    def plain(value: object) -> object:
        if isinstance(value, np.ndarray):
            return value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if is_dataclass(value):
            return [getattr(value, each.name) for each in fields(value)]
        return list(value.items()) if isinstance(value, Mapping) else repr(value)

    return hashlib.sha256(json.dumps(values, default=plain).encode()).hexdigest()[:20]


def safe_stem(name: str) -> str:
    """A file name for a clip or set, legal everywhere. Names that had to change keep a checksum, so stay distinct."""
    cleaned = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", unicodedata.normalize("NFC", name)).strip(" .")
    cleaned = cleaned.encode(errors="replace")[:_MAX_STEM_BYTES].decode(errors="ignore")
    if cleaned == name and name and not _WINDOWS_DEVICES.fullmatch(name):
        return name
    return f"{cleaned.replace('.', '_')}-{zlib.crc32(name.encode(errors='replace')):08x}"


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))
