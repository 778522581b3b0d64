"""Random rigs and curves, read by the bridge and by Blender playing them in the user's own scene."""

import bpy
import numpy as np
import pytest
from mathutils import Euler, Quaternion

from aimstride.addon.bridge.actions.curves import channelbag
from aimstride.addon.bridge.actions.rotation_modes import from_quaternions, to_quaternions
from aimstride.addon.bridge.reading import clips as reading
from aimstride.addon.bridge.reading import sampler
from aimstride.runtime.maths import quaternions
from aimstride.runtime.maths.vectors import unit
from aimstride.runtime.posing.kinematics import to_model
from tests.blender import rigs
from tests.blender.bridge.checks import errors, opened

EULERS = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")
MODES = (*EULERS, "QUATERNION", "QUATERNION", "AXIS_ANGLE")
WIDTHS = {"location": 3, "rotation_quaternion": 4, "rotation_euler": 3, "rotation_axis_angle": 4, "scale": 3}
FRAMES = 12


def random_rig(random):
    bones, connected = {}, []
    for index in range(10):
        parent = f"b{random.integers(index)}" if index and random.random() < 0.9 else None
        head = random.normal(size=3) * 0.3
        if parent and random.random() < 0.3:
            head = bones[parent][2]
            connected.append(f"b{index}")
        bones[f"b{index}"] = (parent, head, head + random.normal(size=3) * 0.2)
    armature = rigs.armature_from("Rig", bones, {name: random.uniform(-3, 3) for name in bones}, connected)
    armature.parent = bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(armature.parent)
    for holder in (armature, armature.parent):
        holder.rotation_mode = random.choice(MODES)
        holder.location, holder.delta_location, holder.rotation_euler, holder.delta_rotation_euler = random.normal(
            size=(4, 3)
        )
        holder.rotation_quaternion, holder.delta_rotation_quaternion, holder.rotation_axis_angle = random.normal(
            size=(3, 4)
        )
        holder.scale, holder.delta_scale = random.uniform(0.8, 1.2, (2, 3))
    armature.matrix_parent_inverse = Euler(random.normal(size=3)).to_matrix().to_4x4()
    for bone in armature.pose.bones:
        bone.rotation_mode = random.choice(MODES)
    return armature


def random_action(random, armature):
    """Keys of every interpolation, on and between frames, in rotation modes that are in use or not."""
    action = rigs.new_action("Random")
    for bone in (None, *armature.pose.bones.keys()):
        for channel, width in WIDTHS.items():
            if random.random() < 0.25:
                continue
            frames = [np.arange(FRAMES), np.sort(random.uniform(0, FRAMES - 1, 4)), [3], [2, 5, 9]][random.integers(4)]
            shape = (len(frames), width)
            values = random.uniform(0.8, 1.2, shape) if channel == "scale" else random.normal(size=shape) * 0.5
            rigs.key(
                action, armature, bone, channel, frames, values, random.choice(["LINEAR", "BEZIER", "CONSTANT", "BACK"])
            )
    silent = channelbag(action, armature).groups.new("Muted")
    silent.mute = True
    for curve in list(rigs.curves_of(action)):
        luck = random.random() if curve.data_path.startswith("pose") else 1
        curve.mute = luck < 0.05
        if 0.05 < luck < 0.1:
            curve.group = silent
        if 0.1 < luck < 0.2:
            curve.modifiers.new("CYCLES" if luck < 0.15 else "STEPPED")
        if 0.2 < luck < 0.3 and "scale" not in curve.data_path:
            curve.extrapolation = "LINEAR"
    action.use_frame_range, action.frame_start, action.frame_end = True, 0, FRAMES - 1
    return action


def worst_errors(armature, action):
    rig = opened(armature, scale=1.0)
    pose = reading.read_clip(rig, action).pose
    rigs.play(armature, action)
    return errors(rig, pose, range(FRAMES))


def without_uneven_scale(armature, action):
    for holder in (armature, armature.parent):
        holder.scale, holder.delta_scale = (holder.scale.x,) * 3, (holder.delta_scale.x,) * 3
    for curve in [each for each in rigs.curves_of(action) if each.data_path.endswith("scale")]:
        rigs.curves_of(action).remove(curve)


@pytest.mark.parametrize("seed", range(16))
def test_the_fast_path_agrees_with_blender(seed, monkeypatch):
    monkeypatch.delattr(sampler, "Stage")  # so that only the fast path can pass
    random = np.random.default_rng(seed)
    armature = random_rig(random)
    action = random_action(random, armature)
    if seed % 2:
        without_uneven_scale(armature, action)
    millimetres, degrees = worst_errors(armature, action)
    assert millimetres < 0.1
    assert degrees < 0.01


@pytest.mark.parametrize("seed", range(6))
def test_a_joint_that_is_read_alone_is_where_it_is_in_the_whole_pose(seed):
    random = np.random.default_rng(seed)
    armature = random_rig(random)
    action, rig = random_action(random, armature), opened(armature, scale=1.0)
    last = len(rig.body.skeleton) - 1
    with reading.ClipReader(rig, only=[last]) as reader:
        alone, whole = (
            to_model(rig.body.skeleton, each.pose) for each in (reader.read(action), reading.read_clip(rig, action))
        )
    assert alone.positions[:, last] == pytest.approx(whole.positions[:, last], abs=1e-5)
    assert quaternions.angle_between(alone.rotations[:, last], whole.rotations[:, last]).max() < 1e-3


def constrain(holder, kind, target, bone=""):
    constraint = holder.constraints.new(kind)
    constraint.target, constraint.subtarget = target, bone
    return constraint


def moving_empty():
    empty = bpy.data.objects.new("Target", None)
    bpy.context.scene.collection.objects.link(empty)
    rigs.play(
        empty, rigs.key(rigs.new_action("TargetAction"), empty, None, "location", [0, 11], [(1, 0, 0), (0, 2, 1)])
    )
    return empty


def follow_a_prop_on_the_rig(armature, action):
    prop = moving_empty()
    prop.parent, prop.parent_type, prop.parent_bone = armature, "BONE", "b0"
    constrain(armature.pose.bones["b9"], "COPY_LOCATION", prop)
    constrain(armature.pose.bones["b9"], "DAMPED_TRACK", prop)


def drive(armature, action):
    armature["Lean"] = 0.0
    rigs.key(action, armature, None, '["Lean"]', [0, 11], [0, 1])
    driver = armature.pose.bones["b0"].driver_add("location", 0).driver
    variable = driver.variables.new()
    variable.targets[0].id, variable.targets[0].data_path = armature, '["Lean"]'
    driver.expression = f"{variable.name} * 2"


def unmute_by_key(armature, action):
    constraint = constrain(armature.pose.bones["b9"], "COPY_ROTATION", armature, "b0")
    constraint.mute = True
    rigs.key(action, armature, "b9", f'constraints["{constraint.name}"].mute', [0], [0])


def set_on_bones(name, value):
    return lambda armature, action: [setattr(bone, name, value) for bone in armature.data.bones]


COMPLICATIONS = {
    "bone constraint": lambda armature, _: constrain(armature.pose.bones["b9"], "COPY_ROTATION", armature, "b0"),
    "IK to an object": lambda armature, _: constrain(armature.pose.bones["b5"], "IK", moving_empty()),
    "object constraint": lambda armature, _: constrain(armature, "COPY_LOCATION", moving_empty()),
    "prop": follow_a_prop_on_the_rig,
    "driver": drive,
    "keyed mute": unmute_by_key,
    "keyed delta": lambda armature, action: rigs.key(action, armature, None, "delta_location", [0, 11], [0, 1]),
    "hinge": set_on_bones("use_inherit_rotation", False),
    "scale not inherited": set_on_bones("inherit_scale", "NONE"),
    "location not local": set_on_bones("use_local_location", False),
}


@pytest.mark.parametrize("name", COMPLICATIONS)
def test_the_fast_path_steps_aside(name):
    random = np.random.default_rng(list(COMPLICATIONS).index(name) + 100)
    armature = random_rig(random)
    action = random_action(random, armature)
    COMPLICATIONS[name](armature, action)
    millimetres, degrees = worst_errors(armature, action)
    assert millimetres < 0.1
    assert degrees < 0.02


@pytest.mark.parametrize("mode", EULERS)
def test_euler_keys_are_right_and_never_jump(mode):
    random = np.random.default_rng(1)
    for axis in (*np.eye(3), *random.normal(size=(5, 3))):  # the first three pass straight through gimbal lock
        spin = quaternions.about(axis / np.linalg.norm(axis), np.arange(0.0, 720, 3))
        eulers = from_quaternions(spin, mode)
        blenders = np.array([Euler(each, mode).to_quaternion() for each in eulers.T]).T
        assert quaternions.angle_between(blenders, spin).max() < 1e-3
        halfway = to_quaternions((eulers[:, 1:] + eulers[:, :-1]) / 2, mode)
        assert quaternions.angle_between(halfway, spin[:, 1:]).max() < 5


def test_axis_angle_keys_are_right():
    turns = unit(np.random.default_rng(2).normal(size=(4, 20)))
    blenders = np.array([Quaternion(each[1:], each[0]) for each in from_quaternions(turns, "AXIS_ANGLE").T]).T
    assert quaternions.angle_between(blenders, turns).max() < 1e-3
