"""What a sidecar says of the files beside it, and what changed between two exports."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from ....runtime.errors import AimstrideError
from ....runtime.formats.sidecar import load_sidecar
from ....runtime.formats.tables import Table
from ...offline.wording import counted

EXPORT_KEYS = ("export", "other_export")  # one name can have an FBX and a glTF file


def standing_exports(sidecar: Path) -> list[Table]:
    """What the sidecar says of exports whose files are still beside it, latest first."""
    return _standing(sidecar, _read(sidecar))


def export_sections(sidecar: Path, new: Table | None = None) -> Table:
    """These tell of other files, so they outlive a later command that writes the sidecar and not those files."""
    found = _read(sidecar)
    kept = [each for each in _standing(sidecar, found) if new is None or each["file"] != new["file"]]
    blend = {key: name for key, name in found.items() if key == "blend" and _stands(sidecar, name)}
    return dict(zip(EXPORT_KEYS, [new, *kept] if new else kept, strict=False)) | blend


def files_described(sidecar: Path) -> set[str | None]:
    found = _read(sidecar)
    return {found.get("blend"), *(name for key in EXPORT_KEYS if key in found for name in file_states(found[key]))}


def rig_described(sidecar: Path) -> str:
    return _read(sidecar).get("rig", {}).get("name", "")


def _standing(sidecar: Path, found: Table) -> list[Table]:
    return [found[key] for key in EXPORT_KEYS if key in found and _stands(sidecar, found[key]["file"])]


def _stands(sidecar: Path, name: str) -> bool:
    return os.path.isfile(sidecar.parent / name)  # noqa: PTH113 - Path.is_file raises for a name that is too long


def _read(sidecar: Path) -> Table:
    with suppress(AimstrideError, OSError):
        return load_sidecar(sidecar)
    return {}


def file_states(export: Table) -> dict[str, list[str]]:
    """For each file, a list that changes when its contents do."""
    states = {export["file"]: [export["digest"]]}
    for take in export["takes"]:
        states.setdefault(take["file"], []).append(take["digest"])
    return states


def change_lines(before: Table, after: Table, distance_curve: str) -> list[str]:
    """One for each clip that differs between two exports for one engine."""
    described = partial(_described, distance_curve=distance_curve, units_per_metre=after["units_per_metre"])
    old, new = ({take["clip"]: take for take in each["takes"]} for each in (before, after))
    lines = []
    for name, take in new.items():
        if name not in old:
            lines.append(f"{name}: new; now {described(take)}")
        elif old[name]["digest"] != take["digest"]:
            was, now = described(old[name]), described(take)
            lines.append(f"{name}: {'edited' if was == now else f'was {was}'}; now {now}")
    return lines + [f"{name}: no longer exported" for name in old if name not in new]


def _described(take: Table, distance_curve: str, units_per_metre: float) -> str:
    speed = f"{take['speed']:.2f} m/s" if take.get("speed") else ""
    values = next((each["values"] for each in take["curves"] if each["name"] == distance_curve), None)
    distance = f"{(max(values) - min(values)) / units_per_metre:.2f} m" if values else ""
    parts = (take.get("kind"), f"{take['duration']:.3f} s", speed, distance, counted(len(take["markers"]), "marker"))
    return ", ".join(filter(None, parts))
