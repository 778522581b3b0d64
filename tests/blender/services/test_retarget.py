"""Files of other skeletons go onto a rig, judged by Blender's own playback."""

import json
from dataclasses import replace

import bpy
import numpy as np
import pytest

from aimstride.addon import cli
from aimstride.addon.bridge.actions.curves import assign, find_curve, fingerprint, motion_digest, write_curve
from aimstride.addon.bridge.files import open_input, save_copy
from aimstride.addon.bridge.mannequin import create_mannequin
from aimstride.addon.bridge.reading.clips import ClipReader
from aimstride.addon.bridge.rig.rig import find_armature
from aimstride.addon.bridge.stored.bake import peek_bake_record
from aimstride.addon.bridge.stored.imported_clips import retarget_origin
from aimstride.addon.bridge.stored.recipe import read_recipe, stored, write_recipe
from aimstride.addon.offline.recipe import Recipe
from aimstride.addon.offline.retarget.settings import RetargetSettings
from aimstride.addon.operators.base import JobStatus
from aimstride.addon.services.import_clips import import_clips
from aimstride.addon.services.slots import recorded_slots
from aimstride.addon.services.work import finish
from aimstride.addon.ui.retarget import mapped_source
from tests.blender import rigs
from tests.blender.bridge.checks import data_counts, opened
from tests.blender.services.test_import_clips import start_afresh
from tests.oracles.retargeting import compare


def alien(name):
    return name[::-1]


def save_walk(path, dress=lambda armature, action: None, **variant):
    """Returns the source's body and clip."""
    start_afresh()
    armature = rigs.base_rig(**variant)
    action = rigs.walk(armature, "Take", metres=0.8, cycles=1)
    rigs.key_turns(action, armature, variant.get("rename", str)("upperarm_l"), [1, 16, 31], [60, 20, 60], (0, 0.8, 0.6))
    dress(armature, action)
    save_copy(path)
    return evaluated(armature, action)


def evaluated(armature, action):
    rig = opened(armature)
    with ClipReader(rig, evaluate=True) as reader:
        return rig.body, reader.read(action)


def mannequin():
    start_afresh()
    create_mannequin()
    return find_armature()


def run(armature, source):
    return finish(import_clips(opened(armature), read_recipe(armature), source))


def assert_matches(source, armature, name):
    body, clip = evaluated(armature, bpy.data.actions[name])
    found = compare(*source, body, clip.pose)
    assert found.arms < 5 and found.legs < 7 and found.added_slide < 0.005 and found.ankle < 0.01, found
    assert found.sunk < 0.002, found


@pytest.mark.parametrize("variant", [{"rename": alien, "roll": 70, "units": "object", "object_x": 90}, {}])
def test_another_skeleton_is_retargeted_and_nothing_of_the_rig_changes(tmp_path, variant):
    """With no variant, it has the mannequin's bone names and other lengths."""
    source = save_walk(tmp_path / "Stroll.blend", **variant)
    armature = mannequin()
    skin = bpy.data.objects["Mannequin_Body"]
    skin.shape_key_add(name="Basis")
    own = rigs.key_turns(rigs.new_action("Nod"), armature, "head", [1, 9], [0, 20])

    def state():
        bones = [np.array(bone.matrix_local).tolist() for bone in armature.data.bones]
        points = [tuple(point.co) for point in skin.data.shape_keys.key_blocks[0].data[:200]]
        children = [(each.parent_bone, np.array(each.matrix_basis).tolist()) for each in armature.children]
        return bones, points, children, fingerprint(own, armature), list(own.keys()), data_counts()

    before = state()
    outcome = run(armature, tmp_path)
    assert (outcome.headline, outcome.failures, state()) == ("Imported 1 clip (1 retargeted)", [], before)
    assert_matches(source, armature, "Stroll")
    assert peek_bake_record(bpy.data.actions["Stroll"]).loop
    assert recorded_slots(armature, Recipe())["default"]["Walk_Fwd"] == "Stroll"
    assert tuple(bpy.data.actions["Stroll"].frame_range) == (1, 31)


def test_markers_and_curves_come_along_and_keep_edits(tmp_path):
    def dress(armature, action, frame=11):
        action.pose_markers.new("Clang").frame = frame
        write_curve(armature, action, "Breath", np.linspace(0, 3, 31), 1)
        bpy.ops.aimstride.bake(which="ALL")

    save_walk(tmp_path / "later.blend", lambda *both: dress(*both, frame=21), rename=alien)
    save_walk(tmp_path / "Stroll.blend", dress, rename=alien)
    armature = mannequin()
    run(armature, tmp_path / "Stroll.blend")
    action = bpy.data.actions["Stroll"]
    curve = find_curve(action, armature, '["Breath"]')
    assert curve.evaluate(11) == pytest.approx(1)
    assert sorted(marker.name for marker in action.pose_markers) == ["Clang", "L", "R"]
    assert action.pose_markers["Clang"].frame == 11
    curve.keyframe_points[10].co[1] = 9
    action.pose_markers.new("Mine").frame = 5
    run(armature, (tmp_path / "later.blend").replace(tmp_path / "Stroll.blend"))
    assert sorted((each.name, each.frame) for each in action.pose_markers if len(each.name) > 1) == [
        ("Clang", 21),
        ("Mine", 5),
    ]
    assert find_curve(action, armature, '["Breath"]').evaluate(11) == 9


def test_corrections_redo_every_clip_but_the_edited(tmp_path):
    for name in ("Edited", "Plain"):
        save_walk(tmp_path / f"{name}.blend", rename=alien)
    armature = mannequin()
    bpy.ops.aimstride.retarget(clips=str(tmp_path))

    def place(name, bone):
        assign(armature, bpy.data.actions[name])
        return np.array(rigs.world_matrices(armature, 1)[bone].translation)

    foot = place("Plain", "foot_l")
    rigs.curves_of(bpy.data.actions["Edited"])[0].keyframe_points[0].co[1] += 1e-3
    edited = motion_digest(bpy.data.actions["Edited"], armature)
    bpy.ops.aimstride.show_source()
    stored(armature).retarget[0].stance_width = 0.2
    bpy.ops.aimstride.choose_source_bone(role="left_toe", bone="none")
    assert "left_toe" not in mapped_source(armature).body.humanoid.joints
    with pytest.raises(RuntimeError, match=r"retarget\..*is part of the left arm"):
        bpy.ops.aimstride.choose_source_bone(role="left_thigh", bone=alien("lowerarm_l"))
    bpy.ops.aimstride.retarget()
    assert list(read_recipe(armature).retarget.values()) == [
        RetargetSettings(stance_width=0.2, roles={"left_toe": "none"})
    ]
    assert place("Plain", "foot_l")[0] - foot[0] == pytest.approx(0.1, abs=0.01)
    assert motion_digest(bpy.data.actions["Edited"], armature) == edited
    assert 'Kept "Edited"' in JobStatus.outcome.warnings[-1] and not JobStatus.outcome.failures

    write_recipe(
        armature, replace(read_recipe(armature), retarget={"all": RetargetSettings(), "typo": RetargetSettings()})
    )
    (tmp_path / "Plain.blend").unlink()
    bpy.ops.aimstride.retarget()
    assert JobStatus.outcome.failures[0].startswith("Plain.blend: cannot be read")
    assert "[retarget.typo] names no skeleton" in JobStatus.outcome.warnings[-1]


def test_the_command_names_bad_sources_and_does_the_rest(tmp_path, capfd):
    source = save_walk(tmp_path / "Stroll.blend", rename=alien)
    start_afresh()
    rigs.base_rig(rename=alien)
    save_copy(tmp_path / "Still.blend")
    start_afresh()
    snake = rigs.armature_from(
        "Snake", {f"s{n}": (f"s{n - 1}" if n else None, (0, n, 0), (0, n + 1, 0)) for n in range(5)}
    )
    rigs.key_turns(rigs.new_action("Slither"), snake, "s1", [1, 9], [0, 30]).use_fake_user = True
    save_copy(tmp_path / "Snake.blend")
    mannequin()
    save_copy(tmp_path / "hero.blend")
    clips = [str(tmp_path / f"{name}.blend") for name in ("Still", "Snake", "Stroll", "Missing")]
    assert cli.main(["retarget", str(tmp_path / "hero.blend"), "--clips", *clips, "--out", str(tmp_path / "out")]) == 1
    errors = capfd.readouterr().err
    for cause in (
        "Still.blend: has no motion",
        "Snake.blend: holds another skeleton, which is no humanoid",
        "Missing.blend",
    ):
        assert cause in errors
    assert json.loads((tmp_path / "out" / "hero.aimstride.json").read_text())["clips"]["Stroll"]["kind"] == "cycle"
    open_input(tmp_path / "out" / "hero.blend")
    assert_matches(source, find_armature(), "Stroll")


def arms_in_trunk(armature, name):
    """The frames on which KayKit's elbow or wrist has the deformed trunk on all four sides."""
    assign(armature, bpy.data.actions[name])
    found = []
    for frame in range(1, 45, 4):
        world, depsgraph = rigs.world_matrices(armature, frame), bpy.context.evaluated_depsgraph_get()
        trunk = bpy.data.objects["Rogue_Body"].evaluated_get(depsgraph)
        for bone in ("lowerarm.l", "lowerarm.r", "hand.l", "hand.r"):
            point = trunk.matrix_world.inverted() @ world[bone].translation
            if all(trunk.ray_cast(point, way)[0] for way in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0))):
                found.append(frame)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("target", ["kaykit_rogue.glb", "pab_arnaud_mesh.fbx", "rigify"])
def test_captured_takes_become_locomotion(data, target):
    paths = [data / "mocap" / f"accad_{name}.bvh" for name in ("run", "walk", "run_stop")]
    sources = []
    for path in paths:
        open_input(path)
        sources.append(evaluated(find_armature(), bpy.data.actions[0]))
    if target == "rigify":
        start_afresh()
        rigs.rigify_human()
    else:
        open_input(data / "rigs" / target)
        bpy.data.batch_remove(bpy.data.actions)
    armature = find_armature()
    assert not run(armature, paths).failures
    slots = recorded_slots(armature, Recipe())["default"]
    assert [slots[slot] for slot in ("Jog_Fwd", "Walk_Fwd", "Jog_Fwd_Stop")] == [path.stem for path in paths]
    for path, source in zip(paths, sources, strict=True):
        body, clip = evaluated(armature, bpy.data.actions[path.stem])
        found = compare(*source, body, clip.pose)
        assert found.legs < 7, found
        assert not arms_in_trunk(armature, path.stem) if "kaykit" in target else found.arms < 5, found
        assert found.added_slide < 0.005 and found.sunk < 0.002 and found.ankle < 0.01, found


def test_a_blend_names_its_sources_relative_to_itself(tmp_path):
    home = tmp_path / "private"
    (home / "game").mkdir(parents=True)
    (home / "clips").mkdir()
    save_walk(home / "clips" / "Stroll.blend", rename=alien)
    armature = mannequin()
    bpy.ops.aimstride.import_clips(directory=str(home / "clips"))
    save_copy(home / "hero.blend")
    assert retarget_origin(bpy.data.actions["Stroll"]).path == home / "clips" / "Stroll.blend"
    open_input(home / "hero.blend")
    bpy.ops.wm.save_as_mainfile(filepath=str(home / "game" / "hero.blend"))

    open_input(home.rename(tmp_path / "moved") / "game" / "hero.blend")
    armature = find_armature()
    assert "private" not in repr(bpy.data.actions["Stroll"].items()) and armature.aimstride_clip_folder == "//../clips"
    write_recipe(armature, replace(read_recipe(armature), retarget={"all": RetargetSettings(stance_width=0.2)}))
    bpy.ops.aimstride.retarget()
    assert "Retargeted 1 clip again" in JobStatus.outcome.notes and not JobStatus.outcome.failures
