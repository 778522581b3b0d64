"""The add-on mirrors the runtime's files, and refuses what it cannot play."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from aimstride.runtime import Inputs, Simulation, save_pack
from aimstride.runtime.formats.pack.archive import FORMAT
from aimstride.runtime.formats.pack.schema import REVISION
from tests.godot.test_port import CYCLES, rig_pack
from tests.godot.twins import ADDON, install
from tests.runtime.people import person

TICK = ("maths", "model", "sim", "weapons", "posing", "play")
NO_TWIN = {
    "Godot has its own": "maths/arrays sim/rounding",
    "only tables, which are read from the pack": "model/clip model/hitboxes play/compiled_pack weapons/settings",
    "done before a pack is written": "model/aim_grid model/animation_set posing/proportions",
    "the character's node does it": "weapons/hitscan",
    "for tools and crowds in Python": "play/scenario sim/turn/in_place weapons/recoil",
}


def test_every_file_of_a_tick_has_its_twin():
    files = [path.relative_to(ADDON.parent) for folder in TICK for path in (ADDON.parent / folder).rglob("[!_]*.py")]
    alone = {path.with_suffix("").as_posix() for path in files if not (ADDON / path.with_suffix(".gd")).is_file()}
    assert alone == set(" ".join(NO_TWIN.values()).split())


def changed(path, name, change=None, arrays=None):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_stem(name), "w") as new:
        new.writestr("pack.json", json.dumps(json.loads(old.read("pack.json")) | (change or {})))
        new.writestr("arrays.bin", old.read("arrays.bin")[:arrays])


@pytest.mark.slow
def test_what_cannot_be_played_is_refused_with_its_cause(project, tmp_path):
    pack, good = rig_pack(person(), 1.0, CYCLES), tmp_path / "good.aimpack"
    save_pack(good, pack)
    data = good.read_bytes()
    changed(good, "newer", {"format": FORMAT + 1})
    changed(good, "revised", {"revision": REVISION + 1})
    changed(good, "older", {"format": 1})
    changed(good, "no tables", {"tables": {}})
    changed(good, "short arrays", arrays=1000)
    good.with_stem("cut").write_bytes(data[: len(data) // 2])
    good.with_stem("empty").write_bytes(b"")
    good.with_stem("flipped").write_bytes(data[:-5000] + bytes([data[-5000] ^ 1]) + data[-4999:])
    other = Simulation(pack, tick_rate=30)
    other.step(Inputs())
    (tmp_path / "snapshot").write_bytes(other.snapshot())
    install(project)
    project.run("--script", shutil.copy(Path(__file__).with_name("refusals.gd"), project.top), "--", tmp_path)

    found = json.loads((tmp_path / "found.json").read_bytes())
    packs = {
        "newer": "newer Aimstride",
        "revised": "newer Aimstride",
        "older": "older Aimstride",
        "absent": "not exist",
    }
    packs |= dict.fromkeys(("no tables", "short arrays", "cut", "empty", "flipped"), "is damaged")
    for name, cause in packs.items():
        assert cause in found[name] and f"{name}.aimpack" in found[name]
    calls = {
        "yaw": "must be finite",
        "weapon": "no weapon number 3",
        "position": "go together",
        "link": 'no animation set "bow"',
        "montage": 'no clip ["',
        "setting": '"jog_speed"',
        "ammo": "cannot hold",
        "damaged snapshot": "damaged",
        "other snapshot": "another pack or tick rate",
    }
    for name, cause in calls.items():
        assert cause in found[name]
    assert found["good"] == "" and found["message refused"] and found["unchanged"]
