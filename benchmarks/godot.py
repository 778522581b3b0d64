"""50 characters in an exported release build of Godot, beside an AnimationTree in the same run."""

import json
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from aimstride.addon import registration
from aimstride.addon.bridge.stored.recipe import read_recipe, write_recipe
from aimstride.addon.services.work import finish
from aimstride.runtime.formats.sidecar import load_sidecar
from tests.blender import playback
from tests.blender.exporting import start_export
from tests.godot.game.game import Game

from .figure import Figure

MOST = 2.5
KINDS = {
    "level": "Posed every frame, on collision shapes",
    "no_level": "The same, with no level",
    "fighting": "On collision shapes, firing and changing to ADS",
    "far": "About 100 m off, on collision shapes",
    "unseen": "Unseen, on collision shapes",
    "server": "Posed on demand, on collision shapes",
}


def built(godot: str, scratch: Path) -> tuple[Game, dict[str, str]]:
    """The game, with a plain glTF export of the same mannequin for the AnimationTree, and that one's names."""
    rig = playback.blocked_out(playback.mannequin(), keep_clips=True)
    game, recipe = Game(godot, scratch, rig, Path(__file__).with_suffix(".gd")), read_recipe(rig.object)
    write_recipe(rig.object, replace(recipe, aim={"rifle_hip": replace(recipe.aim["rifle_hip"], grid="3x3")}, sets={}))
    finish(start_export(rig.object, game.top / "plain", "godot", root_motion="none"))
    (blend,) = load_sidecar(game.top / "plain" / "hero.aimstride.json")["export"]["aim"]
    cycles = {way: game.pack.sets["default"].slots[f"Jog_{way}"] for way in ("Fwd", "Bwd", "Left", "Right")}
    return game, cycles | {"reference": blend["reference"], "aim": "res://plain/hero_AO_rifle_hip.tres"}


def measure() -> list[Figure]:
    godot = shutil.which(os.environ.get("GODOT") or "godot")
    template = shutil.which(os.environ.get("GODOT_TEMPLATE") or "godot-template-release")
    if not (godot and template):
        return [Figure("Godot", "skipped: set GODOT and GODOT_TEMPLATE to Godot 4.6 and its Linux release template")]
    registration.register()
    with tempfile.TemporaryDirectory() as scratch:
        game, names = built(godot, Path(scratch))
        printed = game.run(*game.export(template), "--fixed-fps", "60", "--", json.dumps(names))
    times = json.loads(printed.partition("FOUND ")[2].splitlines()[0])
    tree, figures = times["tree"] - times["empty"], []
    for kind, work in KINDS.items():
        own = times[kind] - times["empty"]
        measured = f"{own:.0f} µs a character, {own / tree:.2f}×"
        goal = () if kind == "fighting" else (f"{MOST}×", own <= MOST * tree)  # the tree does not fight
        figures.append(Figure(work, measured, f"AnimationTree, {tree:.0f} µs", *goal))
    return figures
