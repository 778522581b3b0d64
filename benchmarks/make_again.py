"""Whether `make` gives the same after each kind of change as it does from nothing. Too slow for the tests."""

import shutil
import tempfile
from pathlib import Path

from aimstride.addon import registration
from aimstride.addon.bridge.files import open_input
from tests.blender.making import differences, make, outputs

from .figure import SAMPLE_DATA, Figure
from .make import RIG, changes


def _made(arguments: list[str], out: Path) -> object:
    assert not make(*arguments, "--out", out).failures
    open_input(out / f"{RIG.stem}.blend")
    return outputs(out, RIG.stem)


def measure() -> list[Figure]:
    if not SAMPLE_DATA.is_dir():
        return [Figure("make again", f"skipped: no sample data at {SAMPLE_DATA}")]
    registration.register()
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in changes(Path(folder), 5):
            found = list(differences(*(_made(arguments, Path(folder, each)) for each in ("again", "fresh"))))
            shutil.rmtree(Path(folder, "fresh"))
            measured = f"{len(found)} differences" + "".join(f"; {each}" for each in found[:3])
            figures.append(Figure(name, measured, "a run from nothing", "none", not found))
    return figures
