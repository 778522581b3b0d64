"""Reads text as people save it, and writes files whole or not at all."""

import codecs
import hashlib
import os
import re
import shutil
import tempfile
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ..errors import AimstrideError
from ..limits import MAX_TEXT_BYTES

_SCRATCH = ".aimstride-part-"
_scratch_prefix = ContextVar("scratch_prefix", default=_SCRATCH)
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MAX_STEM_BYTES = 150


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
    """Any Unicode encoding that Notepad offers, with any line ending."""
    data = read_bytes(path, limit)
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and len(data) > 1 and 0 in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        # An old code page cannot be told from another, so only comments may be in one.
        text = data.decode(encoding, errors="replace")
        if encoding != "utf-8-sig" or re.search("^[^#\n]*\ufffd", text, re.MULTILINE):
            line = data.count(b"\n", 0, error.start) + 1
            raise AimstrideError(f"{path}: line {line} is not UTF-8 text. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a\x00")


def file_digest(path: Path) -> str:
    """Empty if it is no file, or cannot be read."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def scratch_folder(parent: Path) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=_scratch_prefix.get(), dir=parent)


@contextmanager
def scratch_owned_by(owner: str) -> Iterator[None]:
    """Names the scratch made in this block so that `clear_scratch` can find it, should the process be killed."""
    token = _scratch_prefix.set(_prefix_for(owner))
    try:
        yield
    finally:
        _scratch_prefix.reset(token)


def clear_scratch(folder: Path, owner: str) -> None:
    """Other owners may be writing to the same folder right now."""
    for scrap in list(folder.glob(f"{_prefix_for(owner)}*")):
        shutil.rmtree(scrap, ignore_errors=True)
        with suppress(OSError):
            scrap.unlink()


def _prefix_for(owner: str) -> str:
    return f"{_SCRATCH}{hashlib.sha256(owner.encode(errors='replace')).hexdigest()[:12]}-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path of the same name, which replaces `path` only if the block succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as folder:
            scratch = Path(folder, path.name)
            yield scratch
            scratch.replace(path)
    except OSError as error:
        cause = error.strerror or error
        raise AimstrideError(f"{path}: cannot be written ({cause}). Choose another folder, or free space.") from None


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def safe_stem(name: str) -> str:
    """A file name for a clip or set, legal everywhere. Names that had to change keep a checksum, so stay distinct."""
    cleaned = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", unicodedata.normalize("NFC", name)).strip(" .")
    cleaned = cleaned.encode(errors="replace")[:_MAX_STEM_BYTES].decode(errors="ignore")
    if cleaned == name and name and not _WINDOWS_DEVICES.fullmatch(name):
        return name
    return f"{cleaned.replace('.', '_')}-{zlib.crc32(name.encode(errors='replace')):08x}"
