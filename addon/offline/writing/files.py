"""Writes a file whole, names it safely, and tells whether it has changed."""

import hashlib
import re
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path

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
