"""Delivers an export's files all together or not at all, and tells what changed since the last one."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path

from ...runtime.errors import AimstrideError
from ...runtime.formats.files import scratch_folder
from ...runtime.formats.sidecar import SUFFIX, load_sidecar
from ...runtime.formats.tables import Table
from ...runtime.wording import counted
from ..bridge.suffixes import SUFFIXES

EXPORT_KEYS = ("export", "other_export")  # one name can have an FBX and a glTF file
Destination = Callable[[str], Path]  # where a file of that name goes; all go in one folder


@contextmanager
def delivery(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, whose files replace those in `folder` only if the block succeeds."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            yield new
            _move_in(new, old, folder)
    except OSError as error:
        name = Path(error.filename).name if error.filename else ""
        raise AimstrideError(
            f"{name or 'a file'} cannot be written in {folder} ({error.strerror or error}). "
            "Close any program that holds it, free some space, or choose another folder."
        ) from None


def _move_in(new: Path, old: Path, folder: Path) -> None:
    # The sidecar goes last, so that it never vouches for a file that a killed run left out.
    with ExitStack() as undo:
        for file in sorted(new.iterdir(), key=lambda file: file.suffix == ".json"):
            target = folder / file.name
            if target.is_file():
                undo.callback(target.replace(old / file.name).replace, target)
            undo.callback(file.replace(target).unlink)
        undo.pop_all()


def standing_exports(sidecar: Path) -> list[Table]:
    """What the sidecar says of exports whose files are still beside it, latest first."""
    return _standing(sidecar, _read(sidecar))


def export_sections(sidecar: Path, new: Table | None = None) -> Table:
    """These tell of other files, so they outlive a later command that writes the sidecar and not those files."""
    found = _read(sidecar)
    kept = [each for each in _standing(sidecar, found) if new is None or each["file"] != new["file"]]
    blend = {key: name for key, name in found.items() if key == "blend" and _stands(sidecar, name)}
    return dict(zip(EXPORT_KEYS, [new, *kept] if new else kept, strict=False)) | blend


class OutputGuard:
    """For one job. It reads a sidecar once, however many clips have a file of their own."""

    def __init__(self, stem: str) -> None:
        self._stem, self._vouched = stem, cache(_vouched_names)

    def require_ours(self, path: Path) -> None:
        """Refuse to replace a model file that the stem's sidecar does not vouch for: it may be the user's source."""
        if path.suffix.lower() not in SUFFIXES or not path.is_file():
            return
        # A clip's own file goes with the character's.
        if self._stem + path.suffix not in self._vouched(path.with_name(self._stem + SUFFIX)):
            raise AimstrideError(
                f"{path} would be replaced, but nothing shows that Aimstride wrote it. "
                "Move it, or choose another folder."
            )


def _vouched_names(sidecar: Path) -> list[str | None]:
    found = _read(sidecar)
    return [found.get("blend"), *(found[key]["file"] for key in EXPORT_KEYS if key in found)]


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
