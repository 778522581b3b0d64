"""Poses a rig with a rifle, and measures aim poses on Blender's own evaluation. Shares no code with the product."""

import math
from dataclasses import dataclass

import bpy
from mathutils import Matrix, Quaternion, Vector

from tests.blender import rigs

CODES = {
    column + row: (yaw, pitch)
    for column, yaw in (("L", -90), ("C", 0), ("R", 90))
    for row, pitch in (("U", 90), ("C", 0), ("D", -90))
}


@dataclass(frozen=True)
class Names:
    """`{}` stands for the side's letter."""

    sides: str = "lr"
    chest: str = "spine_02"
    look: str = "head"
    posed: tuple = ("upperarm_{}", "lowerarm_{}", "hand_{}")
    arm: tuple = ("upperarm_{}", "lowerarm_{}", "hand_{}")
    head: str = "head"
    foot: str = "foot_{}"


PLAIN = Names()
_DEFORM = ("DEF-upper_arm.{}", "DEF-forearm.{}", "DEF-hand.{}"), "DEF-spine.006", "DEF-foot.{}"
RIGIFY = {
    "FK": Names("LR", "chest", "", ("upper_arm_fk.{}", "forearm_fk.{}", "hand_fk.{}"), *_DEFORM),
    "IK": Names("LR", "chest", "", ("hand_ik.{}",), *_DEFORM),
}


def direction(yaw, pitch):
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    return Vector((-math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch)))


def degrees_between(a, b):
    return math.degrees(math.atan2(a.cross(b).length, a.dot(b)))


def turn_bone(rig, name, turn, to=None):
    """In the world, about its own head, which also moves if `to` is given."""
    now = rigs.world_matrices(rig)[name]
    place = now.translation if to is None else to
    moved = Matrix.Translation(place) @ turn.to_matrix().to_4x4() @ Matrix.Translation(-now.translation) @ now
    rig.pose.bones[name].matrix = rig.matrix_world.inverted() @ moved
    bpy.context.view_layer.update()


def _point_bone(rig, name, along, to=None):
    turn_bone(rig, name, rigs.world_matrices(rig)[name].col[1].xyz.rotation_difference(along), to)


def _place_hand(rig, bones, wrist, outward):
    if len(bones) == 3:
        shoulder = rigs.world_matrices(rig)[bones[0]].translation
        upper, lower = (rig.data.bones[name].length * rig.scale.x for name in bones[:2])
        line = wrist - shoulder
        along = (line.length**2 + upper**2 - lower**2) / (2 * line.length)
        pole = Vector((outward, 0.3, -1))
        pole = (pole - pole.project(line)).normalized()
        elbow = shoulder + line.normalized() * along + pole * math.sqrt(upper**2 - along**2)
        _point_bone(rig, bones[0], elbow - shoulder)
        _point_bone(rig, bones[1], wrist - elbow)
    _point_bone(rig, bones[-1], Vector((0, -1, 0)), wrist)


def hold_rifle(rig, name="Hold", names=PLAIN, *, blade=35, crooked=10, left=False, apart=0.2, raised=0.0):
    """Key a bladed two-handed stance, and parent an empty "Muzzle" to the hand, `crooked` degrees off ahead."""
    mirror = -1 if left else 1
    support, weapon = names.sides[::mirror]
    if blade:
        turn_bone(rig, names.chest, Quaternion((0, 0, -1), math.radians(blade * mirror)))
        if names.look:
            turn_bone(rig, names.look, Quaternion((0, 0, 1), math.radians(blade * mirror * 0.8)))
    height = rigs.world_matrices(rig)[names.arm[0].format(weapon)].translation.z - 0.15 + raised
    wrist = Vector((-0.1 * mirror, -0.22, height))
    _place_hand(rig, [bone.format(weapon) for bone in names.posed], wrist, -0.6 * mirror)
    if apart:
        _place_hand(
            rig, [bone.format(support) for bone in names.posed], wrist + direction(-12 * mirror, 0) * apart, mirror
        )
    muzzle = bpy.data.objects.get("Muzzle") or bpy.data.objects.new("Muzzle", None)
    if not muzzle.users_scene:
        barrel = direction(crooked * 0.8, crooked * 0.6)
        attach(rig, muzzle, names.arm[2].format(weapon), wrist + barrel * 0.6, barrel)
    return key_pose(rig, name), muzzle


def attach(rig, thing, bone, place, along):
    bpy.context.scene.collection.objects.link(thing)
    thing.parent, thing.parent_type, thing.parent_bone = rig, "BONE", bone
    bpy.context.view_layer.update()
    thing.matrix_world = Matrix.LocRotScale(place, Vector(along).to_track_quat("Y", "Z"), None)
    bpy.context.view_layer.update()
    return thing


def key_pose(rig, name):
    """Key the bones that are away from rest, and leave the rig playing that."""
    action = rigs.new_action(name)
    for bone in rig.pose.bones:
        if bone.matrix_basis != Matrix():
            turn = "rotation_quaternion" if bone.rotation_mode == "QUATERNION" else "rotation_euler"
            for channel in ("location", turn):
                rigs.key(action, rig, bone.name, channel, [1], [getattr(bone, channel)[:]])
    rigs.play(rig, action)
    return action


def seen(rig, action, frame=1):
    """World matrices of the bones and of every other object, with nothing left from the pose before."""
    rigs.reset_pose(rig)
    rigs.play(rig, bpy.data.actions[action] if isinstance(action, str) else action)
    bones = rigs.world_matrices(rig, frame)
    return {each.name: each.matrix_world.copy() for each in bpy.context.scene.objects} | bones


def miss(world, yaw, pitch, muzzle="Muzzle"):
    return degrees_between(world[muzzle].col[1].xyz, direction(yaw, pitch))


def _relative(world, name, to):
    return world[to].normalized().inverted() @ world[name].normalized()


def drift(world, base, name, to):
    """How far one thing has moved in the frame of another."""
    return (_relative(world, name, to).translation - _relative(base, name, to).translation).length


def turned(world, base, name, to):
    """Degrees that one thing has turned in the frame of another."""
    turn = _relative(world, name, to).to_quaternion().rotation_difference(_relative(base, name, to).to_quaternion())
    return math.degrees(2 * math.acos(min(1.0, abs(turn.w))))


def largest_turn(rig, world, base):
    return max(turned(world, base, bone.name, bone.parent.name) for bone in rig.data.bones if bone.parent)


def look(world, rest, head):
    """The way the face points, given the rest pose, in which it points along -Y."""
    return world[head].to_quaternion() @ rest[head].to_quaternion().inverted() @ Vector((0, -1, 0))


def figures(rig, base_action, names=PLAIN, poses=CODES, frame=1):
    """The worst of each over a grid's actions: degrees for barrel and head, metres for grip and feet."""
    rest = {bone.name: rig.matrix_world @ bone.matrix_local for bone in rig.data.bones}
    base, hands = seen(rig, base_action, frame), [names.arm[2].format(side) for side in names.sides]
    feet = [foot for side in names.sides if (foot := names.foot.format(side)) in base]
    rows = []
    for code, angles in poses.items():
        world = seen(rig, f"{base_action.name}_AO_{code}")
        moved = [(world[foot].translation - base[foot].translation).length for foot in feet]
        head = degrees_between(look(world, rest, names.head), direction(*angles)) if names.head in base else 0
        rows.append((miss(world, *angles), drift(world, base, *hands), max(moved, default=0), head))
    return dict(zip(("barrel", "grip", "feet", "head"), map(max, zip(*rows, strict=True)), strict=True))
