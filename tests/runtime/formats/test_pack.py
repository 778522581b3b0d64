import json
import random
import re
import struct
import subprocess
import sys
import zipfile
from dataclasses import fields, is_dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from aimstride.runtime import AimstrideError, AnimationSet, Inputs, Simulation, load_pack, save_pack
from aimstride.runtime.formats.pack.codec import stored_fields
from aimstride.runtime.formats.pack.schema import KEYS
from aimstride.runtime.play.compiled_pack import CompiledPack
from aimstride.runtime.sim.step import Rules
from aimstride.runtime.weapons.arsenal import Arsenal
from tests.runtime.packs import mannequin_pack, random_inputs

TOP = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    full = mannequin_pack()
    slots = {slot: full.sets["default"].slots[slot] for slot in ("Idle_Hipfire", "Jog_Fwd")}
    grid = full.sets["default"].aim["hip"]
    pack = replace(
        full,
        clips={name: full.clips[name] for name in slots.values()},
        sets={"default": AnimationSet(slots, {"hip": grid})},
        grids={grid: full.grids[grid]},
    )
    path = tmp_path_factory.mktemp("pack") / "hero.aimpack"
    save_pack(path, pack)
    return path


def rewritten(saved, folder, change, member="pack.json"):
    with zipfile.ZipFile(saved) as archive:
        members, comment = {name: archive.read(name) for name in archive.namelist()}, archive.comment
    table = json.loads(members[member])
    change(table)
    with zipfile.ZipFile(folder / "bad.aimpack", "w") as archive:
        for name, data in (members | {member: json.dumps(table)}).items():
            archive.writestr(name, data)
        archive.comment = comment
    return folder / "bad.aimpack"


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value[:3]):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def test_saving_what_was_loaded_gives_the_same_bytes(saved, tmp_path):
    save_pack(tmp_path / "again.aimpack", load_pack(saved))
    assert (tmp_path / "again.aimpack").read_bytes() == saved.read_bytes()


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.99])
def test_a_truncated_pack_is_named(saved, tmp_path, share):
    data = saved.read_bytes()
    (tmp_path / "cut.aimpack").write_bytes(data[: int(len(data) * share)])
    with pytest.raises(AimstrideError, match=r"cut\.aimpack: is damaged"):
        load_pack(tmp_path / "cut.aimpack")


def test_a_pack_from_a_later_version_says_so(saved, tmp_path):
    with pytest.raises(AimstrideError, match="has format 3"):
        load_pack(rewritten(saved, tmp_path, lambda table: table.update(format=3)))


def test_a_fuzzed_pack_plays_or_raises_only_our_error(saved, tmp_path):
    rng, refused = random.Random(1), 0

    def damage(table):
        holder, key = rng.choice(list(places(table)))
        holder[key] = rng.choice([None, -1, 0, 3, 10**12, 1e308, "x", [], {}, [[]], True, float("nan")])

    for _ in range(60):
        try:
            simulation = Simulation(load_pack(rewritten(saved, tmp_path, damage, "source.json")))
            with np.errstate(all="ignore"):
                simulation.advance(0.02, Inputs(move=(0, 1), fire=True))
                simulation.pose()
        except AimstrideError:
            refused += 1
    assert refused > 40


def course(pack):
    simulation, poses = Simulation(pack, 6, seed=2), []
    for inputs in islice(random_inputs(6, seed=4), 90):
        simulation.step(inputs)
        if simulation.tick % 10 == 0:
            poses.append(simulation.model_pose().positions)
    return np.array(poses)


@pytest.mark.parametrize("space", ["mesh", "local"])
def test_stored_tables_play_exactly_as_freshly_compiled_ones(saved, tmp_path, space):
    fresh = load_pack(saved)
    fresh = replace(fresh, play=replace(fresh.play, aim_space=space))
    save_pack(tmp_path / "a.aimpack", fresh)
    assert np.array_equal(course(load_pack(tmp_path / "a.aimpack")), course(fresh))


def test_a_pack_plays_without_importing_the_compile_step(saved):
    program = f"""
import sys
from aimstride.runtime import Inputs, Simulation, load_pack
simulation = Simulation(load_pack({str(saved)!r}))
simulation.play_montage(next(iter(simulation.pack.clips)))
simulation.advance(0.2, Inputs(move=(0, 1), fire=True))
simulation.pose(), simulation.muzzle(), simulation.status(), simulation.playing(), simulation.aim_weights()
sys.exit(any("runtime.compile" in name for name in sys.modules))
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


@pytest.mark.parametrize("change", [{"revision": 0, "tables": {}}, {"tables": None}])
def test_old_or_edited_tables_are_compiled_again(saved, tmp_path, change):
    pack = load_pack(rewritten(saved, tmp_path, lambda table: table.update(change)))
    assert np.array_equal(Simulation(pack).pose().rotations, Simulation(load_pack(saved)).pose().rotations)


def test_a_pack_of_format_1_plays_the_same_once_saved_as_format_2(tmp_path):
    old = load_pack(TOP / "tests/released/0.1.0/rig.aimpack")
    save_pack(tmp_path / "a.aimpack", old)
    poses = []
    for pack in (old, load_pack(tmp_path / "a.aimpack")):
        simulation = Simulation(pack)
        simulation.advance(0.5, Inputs(move=(1, 1), yaw=30, fire=True))
        poses.append(simulation.pose().rotations)
    assert np.array_equal(*poses)


def test_a_reader_written_from_the_manual_finds_a_clips_frames(saved):
    """It uses the standard library alone, and is checked against the clip that went in."""
    with zipfile.ZipFile(saved) as archive:
        contents, block = json.loads(archive.read("pack.json")), archive.read("arrays.bin")

    def at(array, *index):
        code, flat = {"<f4": "<f", "<f8": "<d", "<i4": "<i", "<i8": "<q", "|b1": "?"}[array["type"]], 0
        for size, place in zip(array["shape"], index, strict=True):
            flat = flat * size + place
        return struct.unpack_from(code, block, array["offset"] + flat * struct.calcsize(code))[0]

    tables, pack = contents["tables"], load_pack(saved)
    clips, source = tables["clip_table"], pack.clips[pack.sets["default"].slots["Jog_Fwd"]]
    cycle, jog, forward, frame = 3, 1, 0, 5
    clip = at(clips["clips"], tables["set_names"].index("default"), cycle, jog, forward)
    assert tables["sources"][clip] == {"name": source.name, "start": 0, "backward": False}
    assert at(clips["loops"], clip) and at(clips["speed"], clip) == pytest.approx(source.baked.speed, rel=0.02)
    knee, row = tables["body"]["humanoid"]["joints"]["left_shin"], at(clips["first"], clip) + frame
    turn = [at(tables["frames"]["channels"]["rotations"], row, part, knee) for part in range(4)]
    assert abs(np.dot(turn, source.pose.rotations[:, knee, frame])) == pytest.approx(1, abs=1e-5)
    rules = contents["rules"]
    assert at(rules["arsenal"]["interval"], 1) == 1 / pack.weapons["pistol"].fire.rate
    assert rules["movement"]["jog_speed"] == pytest.approx(source.baked.speed, rel=0.02)


def test_the_schema_stores_every_field():
    """A field with a default would otherwise be dropped in silence."""
    for cls in KEYS.keys() - {Rules}:
        names = [each.name for each in fields(cls)] if is_dataclass(cls) else vars(Arsenal([]))
        stored = {name.partition(".")[0] for name, _ in stored_fields(cls).values()}
        assert {name for name in names if name[0] != "_"} == stored, cls


def test_the_manual_names_every_key(saved):
    text = "".join((TOP / "docs" / name).read_text(encoding="utf-8") for name in ("pack-format.md", "settings.md"))
    classes = list(KEYS)
    keys = {key for cls in classes[classes.index(CompiledPack) :] for key in stored_fields(cls)}
    missing = {*keys, *load_pack(saved).compiled.frames.channels} - set(re.findall(r"(?:`|### )(\w+)", text))
    assert not missing
