"""An .aimpack is a zip, and holds no code and no pickle.

- `pack.json` has `format`, `revision`, `tables` and `rules`: all that is needed to play. Refuse other numbers.
- `arrays.bin` has its arrays. Each stands in the JSON as `{"type": "<f4", "shape": [3, 20], "offset": 64}`, with
  numpy's name for its type, and the last axis varying fastest. Read the type: floats and integers have 4 or 8 bytes.
- `source.json` and `source.bin` are what the tables were compiled from. A port needs them only to play
  a slot's clip as a montage. Format 1 has only these, under the first two names.
- The zip's comment lists the members' checksums. If they differ, or `revision` does, `load_pack` compiles again.
"""

import io
import json
import zipfile
import zlib
from pathlib import Path

from ...arguments import checked
from ...errors import AimstrideError
from ...limits import MAX_PACK_BYTES, MAX_SIDECAR_BYTES
from ...play.clock import USUAL_TICK_RATE
from ...play.compiled_pack import CompiledPack
from ...play.pack import Pack
from ..files import read_bytes, replacing
from ..tables import Table, take_version
from .codec import Decoder, encode
from .schema import REVISION
from .shapes import check_shapes

FORMAT = 2
_DAMAGED_ZIP = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError  # the last for recursion and passwords
_DAMAGE = (*_DAMAGED_ZIP, ValueError, TypeError, LookupError, ArithmeticError)


@checked
def save_pack(path: Path | str, pack: Pack) -> None:
    """The same pack gives the same bytes."""
    arrays, source_arrays = bytearray(), bytearray()
    tables = encode(pack.compiled, arrays)
    rules = pack.compiled.rules(pack.weapons, pack.movement, pack.turn, pack.play, USUAL_TICK_RATE)
    contents = {"format": FORMAT, "revision": REVISION, "tables": tables, "rules": encode(rules, arrays)}
    source = json.dumps(encode(pack, source_arrays, Pack))
    with replacing(Path(path)) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, text in (("pack.json", json.dumps(contents)), ("source.json", source)):
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, compresslevel=1)
        archive.writestr(zipfile.ZipInfo("source.bin"), source_arrays, zipfile.ZIP_DEFLATED, compresslevel=1)
        archive.writestr(zipfile.ZipInfo("arrays.bin"), arrays)  # unpacking it would take longer than all the rest
        archive.comment = _seal(archive)


@checked
def load_pack(path: Path | str) -> Pack:
    data = read_bytes(Path(path), MAX_PACK_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, str(path))
    except AimstrideError as error:
        raise AimstrideError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None
    except _DAMAGE as error:
        raise AimstrideError(
            f"{path}: is damaged, or is not an .aimpack ({error}). Export it again with --engine runtime."
        ) from None


def _read(archive: zipfile.ZipFile, path: str) -> Pack:
    def arrays(name: str) -> Decoder:
        return Decoder(_member(archive, name, MAX_PACK_BYTES), path)

    contents = _json(archive, "pack.json")
    if "format" not in contents:
        raise ValueError("it names no format")
    if take_version(contents, path, FORMAT) == 1:
        pack: Pack = arrays("arrays.bin").decode(Pack, contents)
    else:
        pack = arrays("source.bin").decode(Pack, _json(archive, "source.json"))
        # Tables from another version, or in a file that was edited, are left to be compiled again.
        if contents["revision"] == REVISION and archive.comment == _seal(archive):
            vars(pack)["compiled"] = arrays("arrays.bin").decode(CompiledPack, contents["tables"])
    check_shapes(pack)
    return pack


def _seal(archive: zipfile.ZipFile) -> bytes:
    """The members' checksums, which say that the tables still belong to the source."""
    return " ".join(f"{info.CRC:08x}" for info in archive.infolist()).encode()


def _json(archive: zipfile.ZipFile, name: str) -> Table:
    table = json.loads(_member(archive, name, MAX_SIDECAR_BYTES))
    if not isinstance(table, dict):
        raise ValueError(f"{name} is not a table of contents")
    return table


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    info = archive.getinfo(name)
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is compressed in a way that Aimstride never uses")
    if info.file_size > limit:
        raise ValueError(f"{name} unpacks past the limit of {limit // 2**20} MB")
    with archive.open(info) as file:
        return file.read(info.file_size)
