"""The whole job on a sample rig with a gun and sixty takes, and again after each kind of change."""

import resource
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import cycle, islice
from pathlib import Path

from aimstride.addon import cli

from .figure import SAMPLE_DATA, Figure

RIG, GUNS, MOCAP = SAMPLE_DATA / "rigs" / "pab_arnaud_mesh.fbx", SAMPLE_DATA / "guns", SAMPLE_DATA / "mocap"


def changes(folder: Path, takes: int) -> Iterator[tuple[str, list[str]]]:
    """Makes one change after another in the folder. Gives its name, and the command's arguments but for `--out`."""
    clips, gun, recipe = folder / "clips", folder / "gun.glb", folder / "recipe.toml"
    clips.mkdir()
    usual = [MOCAP / f"accad_{name}.bvh" for name in ("run", "run_stop", "walk")]
    usual += sorted(set(MOCAP.glob("accad_*.bvh")) - set(usual))
    for number, take in enumerate(islice(cycle(usual), takes)):
        shutil.copyfile(take, clips / f"{take.stem}_{number}.bvh")
    shutil.copyfile(GUNS / "quaternius_assault_rifle.glb", gun)
    recipe.write_text("format = 1\n", "utf-8")
    pistol = GUNS / "quaternius_pistol.fbx"

    def arguments(*guns: Path, engine: str = "godot") -> list[str]:
        held = [word for each in guns for word in ("--gun", each)]
        return list(map(str, [RIG, *held, "--clips", clips, "--recipe", recipe, "--engine", engine]))

    yield "from nothing", arguments(gun)
    yield "nothing changed", arguments(gun)
    shutil.copyfile(MOCAP / "accad_run_start.bvh", clips / "accad_run_stop_1.bvh")
    yield "a take edited", arguments(gun)
    shutil.copyfile(MOCAP / "accad_sidestep_left.bvh", clips / "strafe_left.bvh")
    yield "a take added", arguments(gun)
    (clips / "accad_run_0.bvh").unlink()
    yield "a take removed", arguments(gun)
    recipe.write_text("[check]\nslide = 0.05\n", "utf-8")
    yield "a check key", arguments(gun)
    shutil.copyfile(GUNS / "3dmodelscc0_sniper_rifle.glb", gun)
    yield "the gun's model changed", arguments(gun)
    yield "a gun added", arguments(gun, pistol)
    recipe.write_text('weapon = "burst"\n[holds.gun]\nhand = "left"\n[aim.gun_hip]\ngrid = "5x3"\n', "utf-8")
    yield "weapon, hold and aim keys", arguments(gun, pistol)
    recipe.write_text("format = 1\n", "utf-8")
    yield "those keys and the first gun removed", arguments(pistol)
    yield "the engine changed to Unreal", arguments(pistol, engine="unreal")


def _seconds(arguments: list[str]) -> float:
    """CPU time of the command and of its worker, from Blender's start."""

    def used() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    before = used()
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as errors:
        status = cli.main(["make", *arguments])
    assert status == 0, errors.getvalue()
    return used() - before


def measure() -> list[Figure]:
    if not SAMPLE_DATA.is_dir():
        return [Figure("make", f"skipped: no sample data at {SAMPLE_DATA}")]
    with tempfile.TemporaryDirectory() as folder:
        out = ["--out", str(Path(folder, "game"))]
        (_, first), *later = [(name, _seconds([*arguments, *out])) for name, arguments in changes(Path(folder), 60)]
    return [
        Figure("a rig, a gun and 60 takes to a Godot project", f"{first:.0f} s", target="60 s", met=first < 60),
        *(Figure(f"again: {name}", f"{again:.1f} s", f"{again / first:.2f}× the first run") for name, again in later),
    ]
