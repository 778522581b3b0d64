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
from ...model.clip import Clip
from ...play.clock import USUAL_TICK_RATE
from ...play.compiled_pack import CompiledPack
from ...play.pack import Pack
from ..files import read_bytes, replacing
from ..tables import Table, take_version
from .codec import Decoder, encode
from .schema import REVISION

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
    _check_shapes(pack)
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


def _check_shapes(pack: Pack) -> None:
    """Raises ValueError unless the parts belong to one skeleton."""
    body, joints = pack.body, len(pack.body.skeleton)
    poses = [body.standing, *(clip.pose for clip in pack.clips.values()), *(grid.base for grid in pack.grids.values())]
    if any(pose.rotations.shape[1] != joints or pose.count < 1 for pose in poses):
        raise ValueError("a pose does not fit the skeleton")
    if not all(0 <= joint < joints for joint in (*body.humanoid.joints.values(), *body.humanoid.spine)):
        raise ValueError("a role names a joint that the skeleton lacks")
    for each in body.followers:
        fits = each.position.shape == (3,) and (each.rotation is None or each.rotation.shape == (4,))
        if not (fits and 0 < each.joint < joints and 0 < each.leader < joints):
            raise ValueError("a helper bone is malformed")
    if body.leg_length <= 0 or any(sole.heel.shape != (3,) or sole.ball.shape != (3,) for sole in body.soles.values()):
        raise ValueError("the legs are malformed")
    if not all(map(_is_whole, pack.clips.values())):
        raise ValueError("a clip's curves do not fit its frames")


def _is_whole(clip: Clip) -> bool:
    bake = clip.baked
    treadmill = () if bake.treadmill is None else bake.treadmill
    tracks = [*bake.root.positions, bake.root.yaws, *bake.curves.values(), *treadmill]
    return clip.rate > 0 and len(bake.root.positions) == 3 and all(track.shape == (clip.frames,) for track in tracks)
