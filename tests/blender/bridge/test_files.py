"""Files arrive at their true rate and under their own names, and bad ones say what is wrong."""

import base64
import json

import bpy
import numpy as np
import pytest

from aimstride.addon.bridge.actions.curves import assign, clip_range, rig_actions
from aimstride.addon.bridge.actions.names import find_action
from aimstride.addon.bridge.files import open_input, save_copy
from aimstride.addon.bridge.importing.suffixes import SUFFIXES
from aimstride.addon.bridge.reading.clips import ClipReader, read_clip
from aimstride.addon.bridge.rig.rig import find_armature
from aimstride.addon.bridge.writing.clips import write_clip
from aimstride.runtime.errors import AimstrideError
from aimstride.runtime.model.clip import Clip
from tests.blender import rigs
from tests.blender.bridge.checks import errors, opened, path_of, verify_clip

BVH = """HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Chest
  {
    OFFSET 0 1 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 4
Frame Time: 0.033333
""" + "".join(f"{frame} 0 0 0 0 0 0 0 0\n" for frame in range(4))


def gltf(path, clips, moving=2):
    """By hand, so that no exporter has a say. Node `moving` goes along X at 1 m/s; `clips` gives its key times."""
    data, accessors, animations = b"", [], []
    for name, times in clips.items():
        for kind, values in (("SCALAR", times), ("VEC3", np.outer(times, (1, 0, 0)))):
            accessors.append(
                {"bufferView": 0, "byteOffset": len(data), "componentType": 5126, "count": len(times), "type": kind}
            )
            data += np.asarray(values, "<f4").tobytes()
        sampler = {"input": len(accessors) - 2, "output": len(accessors) - 1}
        channels = [{"sampler": 0, "target": {"node": node, "path": "translation"}} for node in {moving, 2}]
        animations.append({"name": name, "samplers": [sampler], "channels": channels})
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "World", "children": [1]},
            {"name": "Rig", "children": [2]},
            {"name": "Hips", "children": [3]},
            {"name": "Chest", "translation": [0, 1, 0]},
        ],
        "skins": [{"joints": [2, 3]}],
        "buffers": [
            {"byteLength": len(data), "uri": f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": accessors,
        "animations": animations,
    }
    path.write_text(json.dumps(document))
    return path


def load(path, **settings):
    warnings = open_input(path)
    rig = opened(find_armature(), **settings)
    return rig, {action.name: action for action in rig_actions(rig.object)}, warnings


@pytest.mark.parametrize(
    ("times", "rate"),
    [
        (np.arange(31) / 30, 30),
        (np.arange(1, 26) / 24, 24),
        (np.arange(31) * 1.001 / 30, 30 / 1.001),
        (np.arange(121) / 120, 120),
        (np.arange(16) / 15, 15),
        (np.array([0, 5, 12, 13, 30]) / 30, 30),
        (np.array([0, 5, 12, 13, 24]) / 24, 24),
        ((np.arange(61) / 60).round(3), 60),
        (np.array([*np.arange(20) / 25, 0.77]), 25),
    ],
)
def test_gltf_is_read_at_the_rate_of_its_keys(tmp_path, times, rate):
    rig, actions, _ = load(gltf(tmp_path / "a.gltf", {"Run": times}), scale=1.0)
    assert rig.rate == pytest.approx(rate, abs=1e-6)
    assert np.diff(path_of(rig, actions["Run"], "Hips")[0])[:-1] * rate == pytest.approx(1, abs=0.05)


def test_clips_at_30_and_60_share_a_file_and_lose_no_key(tmp_path):
    clips = {"A": np.arange(31) / 30, "B": np.arange(16) / 30, "C": np.arange(42) / 60, "Pose": np.zeros(1)}
    rig, actions, warnings = load(gltf(tmp_path / "a.gltf", clips))
    assert (rig.rate, warnings) == (60, [])
    assert [read_clip(rig, each).duration for each in actions.values()] == pytest.approx([1, 0.5, 41 / 60, 0])
    assert find_action(rig.object, f"A_{rig.object.name}") == actions["A"]


def test_one_bad_clip_in_a_gltf_costs_only_itself(tmp_path):
    good = np.arange(31) / 30
    rig, actions, _ = load(gltf(tmp_path / "a.gltf", {"Good": good, "Stray": [*good, 3e7], "NaN": [*good, np.nan]}))
    assert read_clip(rig, actions["Good"]).duration == 1
    for name, words in (("Stray", "stray key"), ("NaN", "not a number")):
        with pytest.raises(AimstrideError, match=words):
            read_clip(rig, actions[name])


def test_too_many_bones_are_refused_before_the_import(tmp_path):
    (tmp_path / "a.gltf").write_text(json.dumps({"skins": [{"joints": list(range(50_000))}]}))
    with pytest.raises(AimstrideError, match="past the limit of 5,000 bones"):
        open_input(tmp_path / "a.gltf")


def test_travel_on_a_node_above_the_armature_counts(tmp_path):
    clips = {"A": np.arange(31) / 30, "B": np.arange(16) / 30}
    rig, actions, _ = load(gltf(tmp_path / "a.gltf", clips, moving=0), scale=1.0)
    assert list(actions) == ["A", "B"]
    assert [np.ptp(path_of(rig, each, "Hips")[0]) for each in actions.values()] == pytest.approx([2, 1], abs=1e-5)
    assign(rig.object, actions["B"])
    assert max(errors(rig, read_clip(rig, actions["B"]).pose, range(16))) < 0.05


@pytest.mark.parametrize(
    ("step", "rate"), [("0.033333", 30), (".0083333", 120), ("0.0333667", 30 / 1.001), ("0.04", 25), ("0.0167", 60)]
)
def test_bvh_is_read_at_its_frame_time(tmp_path, step, rate):
    (tmp_path / "Take 1.bvh").write_text(BVH.replace("0.033333", step))
    rig, actions, _ = load(tmp_path / "Take 1.bvh")
    assert rig.rate == pytest.approx(rate, abs=1e-6)
    assert clip_range(actions["Take 1"], rig.object) == (1, 4)
    assert not any(bone.use_connect for bone in rig.object.data.bones)  # or new clips could not move them


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_bvh_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.bvh").write_bytes((BVH + "\n\n").replace("Hips\n", "Hips ").replace("\n", "\r\n").encode(encoding))
    rig, actions, _ = load(tmp_path / "a.bvh", scale=1.0)
    assert np.ptp(path_of(rig, actions["a"], "Hips"), axis=1).max() == pytest.approx(3)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("2 0 0", "nan 0 0", "frame 3 holds a value that is not a number"),
        ("Frames: 4", "Frames: 900000000", "past the limit"),
        ("Frames: 4", "Frames: 40", "4 of its 40 frames"),
        ("0.033333", "0", "Frame Time"),
        ("OFFSET 0 1 0", "OFFSET", "damaged"),
        ("OFFSET 0 1 0", "OFFSET 0 nan 0", "not a number"),
        ("}", "}}", "braces"),
    ],
)
def test_a_bad_bvh_says_why(tmp_path, old, new, words):
    (tmp_path / "a.bvh").write_text(BVH.replace(old, new))
    with pytest.raises(AimstrideError, match=words):
        open_input(tmp_path / "a.bvh")


@pytest.mark.parametrize(("fps", "base"), [(60, 1), (30, 1.001)])
def test_fbx_keeps_its_rate_its_names_and_the_travel_of_its_hips(tmp_path, fps, base):
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = fps, base
    armature = rigs.base_rig(root=(0, 0, 1))  # in line with the hips, so that the importer connects them
    long = "Rifle_Jog_Forward_Start_While_Aiming_Down_The_Sights_"
    for name in ("Stop", long + "Left", long + "Right"):
        rigs.walk(armature, name, travel="hips", last=91 if name == "Stop" else 7, steps=False)
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "a.fbx"), add_leaf_bones=False, bake_anim_simplify_factor=0)
    rig, actions, _ = load(tmp_path / "a.fbx")
    assert list(actions) == [long + "Left", long + "Right", "Stop"]
    assert read_clip(rig, actions["Stop"]).duration == pytest.approx(90 * base / fps, abs=1e-6)
    assert np.ptp(path_of(rig, actions["Stop"])[1]) == pytest.approx(2, abs=1e-4)
    assert find_action(rig.object, "Rig|Rig|Stop") == actions["Stop"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_empty_and_truncated_files_are_refused_quietly(tmp_path, suffix, capfd):
    path, glb = tmp_path / f"a{suffix}", tmp_path / "a.glb"
    rigs.walk(rigs.base_rig(), last=4)
    {
        ".blend": lambda: save_copy(path),
        ".fbx": lambda: bpy.ops.export_scene.fbx(filepath=str(path)),
        ".glb": lambda: bpy.ops.export_scene.gltf(filepath=str(path)),
        ".vrm": lambda: bpy.ops.export_scene.gltf(filepath=str(glb)) and glb.rename(path),
        ".gltf": lambda: gltf(path, {"A": np.arange(9) / 30}),
        ".bvh": lambda: path.write_text(BVH),
    }[suffix]()
    whole = path.read_bytes()
    open_input(path)
    for share in (0, 0.01, 0.5, 0.9):
        path.write_bytes(whole[: int(len(whole) * share)])
        capfd.readouterr()
        with pytest.raises(AimstrideError, match="cut short|not a BVH" if share else "is empty") as refusal:
            open_input(path)
        assert "Traceback" not in str(refusal.value)
        assert capfd.readouterr() == ("", "")


def test_missing_things_are_named(tmp_path):
    (tmp_path / "a.gltf").write_text(json.dumps({"buffers": [{"uri": "a%20b.bin", "byteLength": 4}]}))
    (tmp_path / "c.obj").touch()
    for name, words in (
        ("a.gltf", '"a b.bin", which is missing'),
        ("b.fbx", "cannot be read"),
        ("c.obj", "not a kind"),
    ):
        with pytest.raises(AimstrideError, match=words):
            open_input(tmp_path / name)


def test_a_files_scripts_run_only_when_asked(tmp_path):
    armature, proof = rigs.base_rig(), tmp_path / "ran"
    script = bpy.data.texts.new("start.py")
    script.write(f"open({str(proof)!r}, 'w').close()")
    script.use_module = True
    armature.pose.bones["head"].driver_add("location", 0).driver.expression = "[0.1, 0.2][1]"
    rigs.walk(armature, last=3)
    save_copy(tmp_path / "a.blend")
    rig, actions, _ = load(tmp_path / "a.blend")
    read_clip(rig, actions["Walk"])
    assert not proof.exists()
    assert "--run-scripts" in rig.warnings[0]
    open_input(tmp_path / "a.blend", run_scripts=True)
    assert proof.exists()
    assert not opened(find_armature()).warnings
    open_input(tmp_path / "a.blend")


@pytest.mark.parametrize("followed", [True, False])
def test_a_stalled_driver_on_something_that_the_rig_follows_is_named(tmp_path, followed):
    armature = rigs.base_rig()
    rigs.walk(armature, last=3)
    target, above = (bpy.data.objects.new(name, None) for name in ("Target", "Above"))
    for each in (target, above):
        bpy.context.scene.collection.objects.link(each)
    target.parent = above
    above.driver_add("location", 0).driver.expression = "len(bpy.data.objects)"
    armature.pose.bones["root"].constraints.new("COPY_LOCATION").target = target if followed else None
    save_copy(tmp_path / "a.blend")
    warnings = load(tmp_path / "a.blend")[0].warnings
    assert ['location of "Above"' in each and "--run-scripts" in each for each in warnings] == [True] * followed


def test_a_mirrored_parent_is_named():
    armature = rigs.base_rig()
    armature.parent = bpy.data.objects.new("Holder", None)
    bpy.context.scene.collection.objects.link(armature.parent)
    armature.parent.scale.x = -1
    assert opened(armature).warnings[0].startswith('"Holder" has a mirrored')


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_gltf_that_notepad_saved_is_told_how_to_be_saved(tmp_path, encoding):
    path = gltf(tmp_path / "a.gltf", {"Run": np.arange(3) / 30})
    path.write_text(path.read_text(), encoding=encoding)
    with pytest.raises(AimstrideError, match="Save it as UTF-8"):
        open_input(path)


def test_a_mistyped_folder_is_missing_and_not_of_the_wrong_kind(tmp_path):
    with pytest.raises(AimstrideError, match="Check the path"):
        open_input(tmp_path / "clpis")


def test_a_saved_copy_still_finds_its_textures_and_leaves_nothing_else(tmp_path):
    image = bpy.data.images.new("Skin", 1, 1)
    image.source, image.use_fake_user = "FILE", True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in.blend"))
    image.filepath = "//skin.png"
    for _ in range(2):
        save_copy(tmp_path / "out" / "a.blend")
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["a.blend"]
    open_input(tmp_path / "out" / "a.blend")
    assert bpy.data.images["Skin"].filepath.replace("\\", "/") == "//../skin.png"
    with pytest.raises(AimstrideError, match="cannot be written"):
        save_copy(tmp_path / "in.blend" / "a.blend")


@pytest.mark.parametrize(
    ("name", "rate", "clip", "count"),
    [
        ("rigs/pab_locomotions.fbx", 30, "walk", 3),
        ("rigs/fox.glb", 24, "Run", 3),
        ("rigs/cesium_man.gltf", 24, "Anim_0", 1),
        ("rigs/godot_platformer_robot.glb", 30, "run", 8),
        ("rigs/godot_tps_red_robot.blend", 24, "Walk-cycle", 21),
        ("mocap/accad_run.bvh", 30, "accad_run", 1),
        pytest.param("rigs/kaykit_rogue.glb", 30, "Running_A", 76, marks=pytest.mark.one_blender),
    ],
)
def test_real_files_read_as_blender_plays_them_and_write_back(data, name, rate, clip, count):
    rig, actions, _ = load(data / name)
    assert (rig.rate, len(actions)) == (rate, count)
    first, last = clip_range(actions[clip], rig.object)
    with ClipReader(rig) as reader:
        frames = np.linspace(first, last, 4).round()
        pose = reader.poses(actions[clip], frames)
    rigs.reset_pose(rig.object)
    assign(rig.object, actions[clip])
    assert max(errors(rig, pose, frames)) < 0.1
    copy = Clip("Copy", pose, rig.rate)
    found = verify_clip(rig, copy, write_clip(rig, copy))
    assert found.metres.max() < 0.002 or "red_robot" in name
    assert np.median(found.metres) < 1e-4


def test_a_z_up_bvh_as_blender_writes_it_is_stood_up(tmp_path):
    rigs.walk(rigs.base_rig())
    bpy.ops.export_anim.bvh(filepath=str(tmp_path / "a.bvh"), frame_start=1, frame_end=31)
    rig, actions, warnings = load(tmp_path / "a.bvh")
    assert path_of(rig, actions["a"], "head")[:, -1] == pytest.approx((0, -2, 1.52), abs=1e-3)
    assert "Z up" in warnings[0]


def test_a_limb_bone_of_zero_length_is_named_in_a_format_without_lengths(tmp_path):
    armature = rigs.base_rig()
    bpy.ops.object.mode_set(mode="EDIT")
    armature.data.edit_bones["calf_l"].head = armature.data.edit_bones["thigh_l"].head
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert '"thigh_l"' in load(tmp_path / "a.glb")[0].warnings[0]
