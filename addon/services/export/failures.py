"""Keeps a clip that fails in the export that already has it."""

from collections.abc import Sequence

from ....runtime.errors import AimstrideError
from ....runtime.formats.pack import load_pack
from ....runtime.formats.sidecar import SUFFIX, load_sidecar
from ...offline.wording import listed
from ...offline.writing.sidecar import save_sidecar
from ..output.delivery import Delivery
from .changes import standing_exports


def keep_earlier_clips(delivery: Delivery, stem: str, failures: Sequence[str]) -> list[str]:
    """Call it once the export is written. Returns warnings.

    A clip with a file of its own stays listed in the sidecar. Where clips share a file, the whole export is refused.
    A file that cannot be read does not tell which clips it holds, so after any failure every absent clip counts.
    """
    if not failures:
        return []
    pack, name = f"{stem}.aimpack", stem + SUFFIX
    if pack in delivery.names():
        try:
            lost = load_pack(delivery.folder / pack).clips.keys() - load_pack(delivery.new / pack).clips.keys()
        except AimstrideError:  # there is no good one
            return []
        _refuse_to_lose(sorted(lost), pack, failures)
        return []
    sidecar = load_sidecar(delivery.new / name)
    now = sidecar["export"]
    before = next((each for each in standing_exports(delivery.folder / name) if each["file"] == now["file"]), None)
    takes = [take for take in (before["takes"] if before else ()) if take["clip"] not in sidecar["clips"]]
    takes = [take for take in takes if (delivery.folder / take["file"]).is_file()]
    if before is None or not takes:
        return []
    entries = load_sidecar(delivery.folder / name)["clips"]
    replaced = {now["file"], *delivery.names()}
    fits = all(before[key] == now[key] for key in ("engine", "top_bone"))
    shared = [take for take in takes if take["file"] in replaced or take["clip"] not in entries or not fits]
    _refuse_to_lose([take["clip"] for take in shared], now["file"], failures)
    now["takes"] += takes
    sidecar["clips"] |= {take["clip"]: entries[take["clip"]] for take in takes}
    save_sidecar(delivery.new / name, sidecar)
    return [f'clip "{take["clip"]}": the earlier export of it, {take["file"]}, stays in use.' for take in takes]


def _refuse_to_lose(clips: Sequence[str], file: str, failures: Sequence[str]) -> None:
    if clips:
        raise AimstrideError(
            f"{' '.join(failures)} The earlier export was left as it is, since {file} would lose {listed(clips)}. "
            "Mend or remove what failed, and export again."
        )
