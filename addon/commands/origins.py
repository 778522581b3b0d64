"""Remembers which input each model file in the output folder came from, so that replacing one loses nothing."""

import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...runtime.errors import AimstrideError
from ...runtime.formats.files import file_digest, replacing, write_text

FORMAT = 1
CACHE = ".aimstride-cache"
KEPT = ".aimstride-replaced"  # hidden, so that neither a later run nor an engine takes it for input


@dataclass(frozen=True)
class Origin:
    source: Path
    digest: str  # of the output, as it was written


def origin_of(output: Path) -> Origin | None:
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        table = json.loads(_record(output).read_bytes())
        return Origin(Path(os.path.realpath(output.parent / table["source"])), table["digest"])
    return None


def note_origin(output: Path, source: Path) -> None:
    """The source is relative where it can be, since each machine of a farm may mount the folders elsewhere."""
    place = os.path.realpath(source)
    with suppress(ValueError):  # on another drive
        place = os.path.relpath(place, output.parent.resolve())
    with suppress(AimstrideError):  # the sidecar also vouches for it
        write_text(_record(output), json.dumps({"format": FORMAT, "source": place, "digest": file_digest(output)}))


def keep_if_needed(output: Path, source: Path) -> list[str]:
    """Copy an earlier output aside, if this source would not give it again. Returns a warning that says so."""
    origin = origin_of(output)
    if origin is None or not output.is_file():
        return []
    if origin.source.is_file() and not origin.source.samefile(source):
        cause = f"was made from {origin.source}. Pass both inputs to one run, or give each its own --out"
    elif output.suffix == ".blend" and file_digest(output) != origin.digest:
        cause = "was edited after it was written. To build on it, pass it as the input"
    else:
        return []
    copy = output.parent / KEPT / f"{output.stem}.{file_digest(output)[:8]}{output.suffix}"
    with replacing(copy) as scratch:
        shutil.copy2(output, scratch)
    return [f"the earlier {output.name} {cause}. It is kept as {copy}."]


def _record(output: Path) -> Path:
    return output.parent / CACHE / f"{output.name}.origin"
