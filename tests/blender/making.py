"""Runs `make` as the command does, but in this process, and describes what it wrote."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import bpy
import numpy as np

from aimstride.addon.bridge.actions.names import without_number
from aimstride.addon.bridge.export.gltf_takes import Glb
from aimstride.addon.bridge.held_weapon import HELD
from aimstride.addon.bridge.rig.rig import find_armature
from aimstride.addon.bridge.stored.recipe import read_recipe
from aimstride.addon.commands import batch, worker
from aimstride.addon.commands.inputs import Input
from aimstride.addon.commands.parser import make_parser
from aimstride.runtime import load_pack
from aimstride.runtime.formats.tables import to_table


class ThisProcess:
    def __init__(self, args):
        self.args = args

    def work_on(self, source, scratch):
        return worker._work_on(source, self.args, [source.path], scratch, lambda progress: None)


def make(*arguments):
    args = make_parser().parse_args(["make", *map(str, arguments)])
    source = Input(args.files[0], args.files[0].stem)
    return batch._attend(source, ThisProcess(args), args, [source.path], True)[0]


def made(outcome):
    return [line.removeprefix("Made: ") for line in outcome.notes if line.startswith("Made: ")]


def outputs(out, stem):
    """The pack, the sidecar, the model's nodes, the report, and the .blend, which must be the open file."""
    armature, report = find_armature(), (out / f"{stem}.report.html").read_text("utf-8")
    found = {
        "recipe": to_table(read_recipe(armature)),
        "objects": {each.name: [each.hide_render, each.parent and each.parent.name] for each in bpy.data.objects},
        "materials": sorted(without_number(each.name) for each in bpy.data.materials if each.users),
        "actions": {each.name: list(each.frame_range) for each in bpy.data.actions},
        "sidecar": json.loads((out / f"{stem}.aimstride.json").read_text()),
        "report": re.sub(r"<path .*?>", "", report).split("><"),  # rounding may tip a pixel of a picture
    }
    for take in (found["sidecar"].get("export") or {}).get("takes", ()):  # see `differences` on a gun's number
        if any(curve["name"] == HELD for curve in take["curves"]):
            take["curves"], take["digest"] = [curve for curve in take["curves"] if curve["name"] != HELD], ""
    if found["recipe"]["export"]["engine"] in ("godot", "runtime"):
        found["pack"] = load_pack(out / f"{stem}.aimpack")
        found["order"] = [list(getattr(found["pack"], part)) for part in ("weapons", "sets")]
    if found["recipe"]["export"]["engine"] == "godot":
        found["model"] = Glb((out / f"{stem}_model.glb").read_bytes()).document
        for each in found["model"].get("materials", ()):  # two guns' materials of one name are numbered as they come
            each["name"] = without_number(each["name"])
    return found


def differences(ours, theirs, place=""):
    """Where two such descriptions differ by more than rounding."""
    if place.endswith(HELD):  # a gun's number is for life, since recordings hold it
        return
    if is_dataclass(ours) and is_dataclass(theirs):
        ours, theirs = ({each.name: getattr(side, each.name) for each in fields(side)} for side in (ours, theirs))
    if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
        yield from (f"{place}: {key}" for key in ours.keys() ^ theirs.keys())
        for key in ours.keys() & theirs.keys():
            yield from differences(ours[key], theirs[key], f"{place}/{key}")
    elif isinstance(ours, list | tuple) and isinstance(theirs, list | tuple) and len(ours) == len(theirs):
        for number, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{place}/{number}")
    elif isinstance(ours, float | np.ndarray) and np.shape(ours) == np.shape(theirs):
        if not np.allclose(ours, theirs, atol=1e-4, equal_nan=True):
            yield f"{place}: by {np.abs(np.subtract(ours, theirs, dtype=float)).max():.2g}"
    elif isinstance(ours, np.ndarray) or ours != theirs:
        yield f"{place}: {str(ours)[:80]} against {str(theirs)[:80]}"
