"""Delivers an export's files all together or not at all, and tells what changed since the last one."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...runtime.errors import AimstrideError
from ...runtime.formats.files import SCRATCH_PREFIX
from ...runtime.formats.sidecar import load_sidecar
from ...runtime.formats.tables import Table
from .bake_summary import counted

Destination = Callable[[str], Path]  # where a file of that name goes; all go in one folder


@contextmanager
def delivery(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, whose files replace those in `folder` only if the block succeeds."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as scratch:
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


def earlier_export(sidecar: Path) -> Table:
    """The last export's sidecar, or an empty one."""
    with suppress(AimstrideError):
        if "export" in (found := load_sidecar(sidecar)):
            return found
    return {"clips": {}, "export": {"digest": "", "file": "", "takes": []}}


def file_states(export: Table) -> dict[str, list[str]]:
    """For each file, a list that changes when its contents do."""
    states = {export["file"]: [export["digest"]]}
    for take in export["takes"]:
        states.setdefault(take["file"], []).append(take["digest"])
    return states


def change_lines(before: Table, after: Table) -> list[str]:
    """One for each clip that differs between two sidecars."""
    old, new = ({take["clip"]: take["digest"] for take in each["export"]["takes"]} for each in (before, after))
    lines = []
    for name in (name for name, digest in new.items() if old.get(name) != digest):
        now = _described(after["clips"][name])
        was = _described(before["clips"][name]) if name in old and name in before["clips"] else ""
        lines.append(f"{name}: {'new' if not was else 'edited' if was == now else f'was {was}'}; now {now}")
    return lines + [f"{name}: no longer exported" for name in old if name not in new]


def _described(clip: Table) -> str:
    speed = [f"{clip['speed']:.2f} m/s"] if clip["speed"] else []
    return ", ".join([clip["kind"], f"{clip['duration']:.3f} s", *speed, counted(len(clip["markers"]), "marker")])
