"""Builders for test rigs and clips. They use only Blender, so that they share no mistake with the product."""

import hashlib
import math
import os
import tempfile
from pathlib import Path

import addon_utils
import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

HIP_HEIGHT, ANKLE_HEIGHT, LEG_HALF = 0.95, 0.08, 0.435


def _bones():
    """name: (parent, head, tail), in metres. The character faces -Y, so its left is +X."""
    bones = {
        "root": (None, (0, 0, 0), (0, 0.3, 0)),
        "pelvis": ("root", (0, 0, HIP_HEIGHT), (0, 0, 1.05)),
        "spine_01": ("pelvis", (0, 0, 1.05), (0, 0, 1.2)),
        "spine_02": ("spine_01", (0, 0, 1.2), (0, 0, 1.35)),
        "spine_03": ("spine_02", (0, 0, 1.35), (0, 0, 1.5)),
        "neck_01": ("spine_03", (0, 0, 1.5), (0, 0, 1.6)),
        "head": ("neck_01", (0, 0, 1.6), (0, 0, 1.8)),
    }
    for side, x in (("l", 1), ("r", -1)):
        arm = [(0.03, 0, 1.46), (0.18, 0, 1.46), (0.46, 0.02, 1.46), (0.72, 0, 1.46), (0.82, 0, 1.46)]
        leg = [
            (0.1, 0, HIP_HEIGHT),
            (0.1, -0.02, 0.515),
            (0.1, 0, ANKLE_HEIGHT),
            (0.1, -0.14, 0.02),
            (0.1, -0.21, 0.02),
        ]
        for parent, parts, points in (
            ("spine_03", ("clavicle", "upperarm", "lowerarm", "hand"), arm),
            ("pelvis", ("thigh", "calf", "foot", "ball"), leg),
        ):
            points = [(x * px, py, pz) for px, py, pz in points]
            for part, head, tail in zip(parts, points, points[1:], strict=False):
                bones[f"{part}_{side}"] = (parent, head, tail)
                parent = f"{part}_{side}"
    return bones


def armature_from(name, bones, rolls=None, connected=()):
    """`bones` is {name: (parent, head, tail)}. The armature is left active and selected."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    rig.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, (parent, head, tail) in bones.items():
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail, bone.roll = head, tail, (rolls or {}).get(bone_name, 0)
        bone.parent = rig.data.edit_bones[parent] if parent else None
        bone.use_connect = bone_name in connected
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def base_rig(
    name="Rig", *, units="metres", root=(0, 1, 0), roll=0, object_x=0, rotation_mode="QUATERNION", connected=False,
    rename=None, without=(),
):  # fmt: skip
    """root > pelvis > three spines, neck, head, arms and legs, with Unreal's names. 1.8 m tall, facing -Y.

    units: "metres", "object" (object scale 0.01, bones x100) or "scene" (unit scale 0.01, bones x100).
    root: the way the root bone points, or None for no root bone. roll: of every bone, in degrees.
    object_x: the object's rotation about X in degrees; the bones are turned back, so the character still stands.
    rename: a function from those names to others. without: bones to leave out, with all below them.
    """
    bones = _bones()
    bones["root"] = (None, (0, 0, 0), tuple(0.3 * each for each in root or (0, 1, 0)))
    if root is None:
        del bones["root"]
        bones["pelvis"] = (None, *bones["pelvis"][1:])
    gone = set(without)
    for bone, (parent, _, _) in bones.items():
        if parent in gone:
            gone.add(bone)
    rename = rename or (lambda bone: bone)
    back = Matrix.Rotation(math.radians(-object_x), 3, "X") * (1 if units == "metres" else 100)
    joined = [
        rename(bone) for bone, (parent, head, _) in bones.items() if connected and parent and bones[parent][2] == head
    ]
    placed = {
        rename(bone): (parent and rename(parent), back @ Vector(head), back @ Vector(tail))
        for bone, (parent, head, tail) in bones.items()
        if bone not in gone
    }
    rig = armature_from(name, placed, dict.fromkeys(placed, math.radians(roll)), joined)
    for bone in bones.keys() - gone:
        rig.data.bones[rename(bone)]["base_name"] = bone
    rig.rotation_euler.x = math.radians(object_x)
    if units == "object":
        rig.scale = (0.01, 0.01, 0.01)
    if units == "scene":
        bpy.context.scene.unit_settings.scale_length = 0.01
    for bone in rig.pose.bones:
        bone.rotation_mode = rotation_mode
    bpy.context.view_layer.update()
    return rig


def curves_of(action, rig=None):
    """The curves of the action's slot for that object, made if need be; with no object, of its first slot."""
    if bpy.app.version < (4, 4):
        return action.fcurves
    slot = next((each for each in action.slots if rig is None or each.name_display == rig.name), None)
    slot = slot or action.slots.new("OBJECT", rig.name if rig else "Slot")
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True).fcurves


def new_action(name):
    action = bpy.data.actions.new(name)
    action.use_fake_user = True
    return action


def key(action, rig, bone, channel, frames, values, interpolation="LINEAR"):
    """Key a property of a bone, or of the object if `bone` is None. `values` has a number or vector a frame."""
    path = channel
    if bone is not None:
        path = f'pose.bones["{bpy.utils.escape_identifier(bone)}"]{"" if channel[0] == "[" else "."}{channel}'
    for index, column in enumerate(np.array(values, float).reshape(len(frames), -1).T):
        curves = curves_of(action, rig)
        if old := curves.find(path, index=index):
            curves.remove(old)
        curve = curves.new(path, index=index)
        curve.keyframe_points.add(len(frames))
        curve.keyframe_points.foreach_set("co", np.column_stack([frames, column]).ravel())
        for point in curve.keyframe_points:
            point.interpolation = interpolation
        curve.update()
    return action


def key_turns(action, rig, bone, frames, degrees, axis=(0, 0, 1)):
    """Key turns about a world axis (as the rig stands at rest), in whatever rotation mode the bone has."""
    posed = rig.pose.bones[bone]
    local = (rig.matrix_world @ posed.bone.matrix_local).to_quaternion().inverted() @ Vector(axis)
    turns = [Quaternion(local, math.radians(each)) for each in degrees]
    if posed.rotation_mode == "QUATERNION":
        return key(action, rig, bone, "rotation_quaternion", frames, turns)
    if posed.rotation_mode == "AXIS_ANGLE":
        return key(action, rig, bone, "rotation_axis_angle", frames, [(math.radians(each), *local) for each in degrees])
    eulers = [turns[0].to_euler(posed.rotation_mode)]
    for turn in turns[1:]:
        eulers.append(turn.to_euler(posed.rotation_mode, eulers[-1]))
    return key(action, rig, bone, "rotation_euler", frames, eulers)


def key_moves(action, rig, bone, frames, metres):
    """Key world offsets from the rest place, in metres, on a bone or (None) the object."""
    offsets = [Vector(each) / bpy.context.scene.unit_settings.scale_length for each in metres]
    if bone is None:
        return key(action, rig, None, "location", frames, [rig.location + each for each in offsets])
    undo = (rig.matrix_world @ rig.data.bones[bone].matrix_local).to_3x3().inverted()
    return key(action, rig, bone, "location", frames, [undo @ each for each in offsets])


def walk(rig, name="Walk", *, travel="root", first=1, last=31, metres=2.0, steps=True, cycles=2):
    """WALK, on a base rig: `metres` towards -Y at an even speed, with linear keys. It is left assigned.

    travel: "root", "object", "hips" or "none". With `steps` the legs walk `cycles` cycles with planted feet: the left
    lands at the start of each, the right halfway, and each stays down for 60% of it. Otherwise the rig glides.
    """
    action = new_action(name)
    named = {bone.get("base_name", bone.name): bone.name for bone in rig.data.bones}
    frames = np.linspace(first, last, math.ceil(last - first) + 1)
    progress = np.linspace(0, 1, len(frames))
    path, drop = np.outer(progress, (0, -metres, 0)), np.array([0, 0, -0.08 if steps else 0])
    if steps or travel in ("hips", "none"):
        key_moves(action, rig, named["pelvis"], frames, path * (travel == "hips") + drop)
    if travel in ("root", "object"):
        key_moves(action, rig, named["root"] if travel == "root" else None, [first, last], path[[0, -1]])
    for side, offset in (("l", 0.0), ("r", 0.5)) if steps else ():
        angles = np.array([_leg_angles((each * cycles + offset) % 1, metres / cycles) for each in progress])
        for part, column in zip(("thigh", "calf", "foot"), angles.T, strict=True):
            key_turns(action, rig, named[f"{part}_{side}"], frames, column, (1, 0, 0))
    play(rig, action)
    return action


def _leg_angles(phase, stride):
    """Thigh, calf and foot about +X, for a flat foot."""
    reach, swing = 0.3 * stride, max(0.0, (phase - 0.6) / 0.4)
    eased = swing * swing * (3 - 2 * swing)
    forward = reach - stride * phase + stride * eased
    down = HIP_HEIGHT - 0.08 - ANKLE_HEIGHT - 0.1 * math.sin(math.pi * swing)
    bone, rest_bend = math.hypot(LEG_HALF, 0.02), math.atan2(0.02, LEG_HALF)
    bend = math.acos(min(1.0, math.hypot(forward, down) / (2 * bone))) - rest_bend
    thigh = -(math.atan2(forward, down) + bend)
    return np.degrees([thigh, 2 * bend, -thigh - 2 * bend])


def idle(rig, name="Idle", last=31):
    """A base rig stands and breathes."""
    named = {bone.get("base_name", bone.name): bone.name for bone in rig.data.bones}
    return key_turns(new_action(name), rig, named["spine_02"], [1, (1 + last) / 2, last], [0, 2, 0], (1, 0, 0))


def play(rig, action):
    data = rig.animation_data or rig.animation_data_create()
    data.action = action
    if action is not None and bpy.app.version >= (4, 4) and action.slots:
        data.action_slot = next((each for each in action.slots if each.name_display == rig.name), action.slots[0])


def reset_pose(rig):
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()


def world_matrices(rig, frame=None):
    """Blender's own evaluation of the rig as it stands: {bone: world matrix}."""
    if frame is not None:
        bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)
    evaluated = rig.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return {bone.name: evaluated.matrix_world @ bone.matrix for bone in evaluated.pose.bones}


def rigify_human(arms="IK", legs="IK", face=False):
    """A generated Rigify human called "rig", active, beside its "metarig". Generated once for each Blender version."""
    stamp = hashlib.sha1(f"{bpy.app.version_string}{face}{Path.home()}".encode()).hexdigest()[:10]
    cached = Path(tempfile.gettempdir(), f"aimstride-rigify-{stamp}.blend")
    if cached.exists():
        with bpy.data.libraries.load(str(cached)) as (_, wanted):
            wanted.objects = ["rig", "metarig"]
        for each in wanted.objects:
            bpy.context.scene.collection.objects.link(each)
    else:
        scratch = cached.with_suffix(f".{os.getpid()}.blend")
        bpy.data.libraries.write(str(scratch), _generate_rigify(face))
        scratch.replace(cached)
    rig = bpy.data.objects["rig"]
    for side in "LR":
        rig.pose.bones[f"upper_arm_parent.{side}"]["IK_FK"] = float(arms == "FK")
        rig.pose.bones[f"thigh_parent.{side}"]["IK_FK"] = float(legs == "FK")
    rig.update_tag()
    bpy.context.view_layer.update()
    bpy.context.view_layer.objects.active = rig
    rig.select_set(True)
    return rig


def _generate_rigify(face):
    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_human_metarig_add()
    metarig = bpy.context.object
    if not face:
        bpy.ops.object.mode_set(mode="EDIT")
        top = metarig.data.edit_bones["face"]
        for bone in [*top.children_recursive, top]:
            metarig.data.edit_bones.remove(bone)
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.pose.rigify_generate()
    bpy.ops.object.mode_set(mode="OBJECT")
    return {metarig, bpy.data.objects["rig"]}
