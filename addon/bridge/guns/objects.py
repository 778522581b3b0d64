"""A gun in the scene: an object on the hand, in the gun's frame, that carries the meshes and an empty for each point.

Its children's places are in metres. Its parent inverse holds where it sits in the hand, and the rig's units.
"""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Floats
from ....runtime.model.body import Attachment
from ...offline.guns.gun import POINTS, Gun, GunKind
from ...offline.guns.read import placed_gun
from ..actions.matrices import compose, rigid
from ..held_weapon import HELD_IN, POINT, release_part
from ..reading.attachments import carrier_of, is_deformed_by
from ..reading.stage import Stage
from ..reading.switches import resting_switches
from ..removal import remove_blocks
from ..rig.rig import Rig, scene_of
from ..stored.records import read_record, write_record
from .shape import family, is_seen, triangles_of

_POSED = "aimstride_posed"  # on a gun: a digest of its points' places when the body was last posed
_GUESSED = "aimstride_guessed"  # on a gun, or the eye
_PUT_ASIDE = "aimstride_put_aside"  # on a prop that was hidden for a gun
_LOOKS = {"muzzle": "PLAIN_AXES", "grip": "SINGLE_ARROW"}  # the others are spheres
_PROP_SIZE = 0.25  # metres for a person: something longer than this on a hand is not a glove or a ring


@dataclass(frozen=True)
class GunGuesses:
    """What was made of a gun as it was read, to tell from the user's choices."""

    kind: GunKind | None = None
    weapon: str = ""
    clue: str = ""  # the name that suggested the weapon
    notes: tuple[str, ...] = ()


def mark_guesses(top: Any, guesses: GunGuesses) -> None:
    write_record(top, _GUESSED, guesses)


def guesses_of(top: Any) -> GunGuesses:
    return (top and read_record(top, _GUESSED, GunGuesses)) or GunGuesses()


def new_gun(rig: Rig, name: str, gun: Gun, empties: Mapping[str, Any]) -> bpy.types.Object:
    """With no meshes yet. `empties` are the user's own, to be used for those points."""
    top = _new_empty(rig.object, f"{name}_Gun")
    for point, empty in empties.items():
        _place_point(top, empty, point, gun)
    add_points(top, name, gun)
    return top


def add_points(top: Any, name: str, gun: Gun) -> None:
    """An empty for each of the gun's points that has none."""
    there = points_of(top)
    for point in POINTS:
        if point not in there and getattr(gun, point) is not None and (point, gun.kind) != ("support", "pistol"):
            _place_point(top, _new_empty(top, f"{name}_{point.capitalize()}"), point, gun)


def points_of(top: Any) -> dict[str, Any]:
    return {each[POINT]: each for each in top.children if each.get(POINT) in POINTS and each.users_collection}


def find_gun(rig: Rig, name: str) -> Any:
    """None if it was deleted."""
    return scene_of(rig.object).objects.get(name)


def read_placed(top: Any, kind: GunKind) -> Gun:
    """As its meshes and empties are now, at the size that the user gave it."""
    if min(top.scale) <= 0:
        raise AimstrideError(f'"{top.name}" is mirrored or has no size. Give it a scale above 0.')
    shapes = [each for each in family(top) if is_seen(each) and (top.hide_render or not each.hide_render)]
    triangles = np.concatenate([np.zeros((3, 3, 0)), *(triangles_of(each, _on(top, each)) for each in shapes)], axis=2)
    empties = {point: _on(top, each) for point, each in points_of(top).items()}
    axis = np.array(empties["grip"].col[2].xyz.normalized()) if "grip" in empties else None
    return placed_gun(triangles, {point: np.array(each.translation) for point, each in empties.items()}, axis, kind)


def mark_posed(top: Any) -> None:
    top[_POSED] = _layout(top)


def has_moved(top: Any) -> bool:
    """Whether the gun was scaled, or a point or a mesh moved on it, since `mark_posed`."""
    return _POSED in top and top[_POSED] != _layout(top)


def _layout(top: Any) -> str:
    places = np.array([_on(top, each) for each in family(top) if each.users_collection])
    return f"{zlib.crc32(np.sort(places.round(5) + 0.0, axis=0).tobytes()):08x}"


def attach(rig: Rig, thing: Any, where: Attachment) -> None:
    """Parent it to the joint's bone. Only its own scale stays."""
    armature: Any = rig.object
    bone = armature.data.bones[rig.body.skeleton.names[where.joint]]
    with Stage(armature, rig.binding) as stage:
        stage.play(None, resting_switches(armature, rig.binding))
        world = stage.world_matrices(np.zeros(1))[rig.binding.rows[bone.name], 0]
    unit = 1 / rig.placement.metres_per_unit
    wanted = rigid(world[None])[0] @ compose(where.rotation, where.position * unit, np.full(3, unit))
    thing.parent, thing.parent_type, thing.parent_bone = armature, "BONE", bone.name
    # Blender hangs it from the bone's tail.
    on_tail = Matrix.Translation((0, -bone.length, 0)) @ Matrix((np.linalg.inv(world) @ wanted).tolist())
    thing.matrix_parent_inverse, thing.matrix_basis = on_tail, Matrix.Diagonal((*thing.scale, 1))


def eye_of(armature: Any) -> Any:
    """The empty at the aiming eye, or None."""
    return next((each for each in armature.children if each.get(POINT) == "eye" and each.users_collection), None)


def placed_eye(armature: Any) -> Any:
    """The empty at the aiming eye, or None if it is only a guess that nobody has moved."""
    eye = eye_of(armature)
    return None if eye is None or (eye.get(_GUESSED) and not any(eye.location)) else eye


def add_guessed_eye(rig: Rig, where: Attachment) -> None:
    eye = eye_of(rig.object) or _new_empty(rig.object, "Eye")
    eye[POINT], eye[_GUESSED] = "eye", True
    attach(rig, eye, where)


def remove_gun(top: Any, with_model: bool) -> None:
    """Without `with_model`, the user's own objects stay where they are."""
    going = family(top) if with_model else [top, *points_of(top).values()]
    for each in top.children_recursive:
        release_part(each)
    for each in set(top.children).difference(going):
        each.parent, each.matrix_world = None, each.matrix_world.copy()
    blocks = {each.data for each in going if each.data}
    remove_blocks(going)
    while unused := {block for block in blocks if not block.users}:
        users = bpy.data.user_map(key_types={"MATERIAL", "IMAGE", "NODETREE"})
        blocks = (blocks | {block for block, by in users.items() if by & unused}) - unused
        remove_blocks(unused)


@contextmanager
def names_freed(top: Any, with_model: bool) -> Iterator[None]:
    """In the block, a gun that is to replace this one can take its names, which an engine's scenes may refer to."""
    blocks = set(family(top) if with_model else [top, *points_of(top).values()])
    blocks |= {each.data for each in blocks if each.data}
    users = bpy.data.user_map(key_types={"MATERIAL", "IMAGE", "NODETREE"})
    while more := {block for block, by in users.items() if by and by <= blocks} - blocks:
        blocks |= more
    names = [(block, block.name) for block in blocks if not block.library]
    try:
        for block, name in names:
            block.name = f"~{name}"
        yield
    finally:
        for block, name in names:
            with suppress(ReferenceError):  # it was replaced
                block.name = name


def put_away(rig: Rig) -> None:
    """For a rig whose last gun has gone: its props show again, and an eye that was guessed goes."""
    for each in scene_of(rig.object).objects:
        if each.pop(_PUT_ASIDE, None):
            each.hide_render = each.hide_viewport = False
    remove_blocks(filter(None, [None if placed_eye(rig.object) else eye_of(rig.object)]))


def hide_props(rig: Rig, skinned: set[int], size: float) -> list[str]:
    """Hide what the hands already carry, and give the names. On a hand with no skin, a mesh is the hand itself."""
    skeleton = rig.body.skeleton
    hands = [hand for hand in rig.body.humanoid.either("hand") if skinned.intersection(skeleton.subtree(hand).tolist())]
    bones = {skeleton.names[joint] for hand in hands for joint in skeleton.subtree(hand)}
    weapons = {part for each in rig.object.children if each.get(HELD_IN) is not None for part in family(each)}
    props = [
        each
        for each in scene_of(rig.object).objects
        if each.type == "MESH"
        and not (each.hide_render or each.library or each in weapons or is_deformed_by(each, rig.object))
        and max(each.dimensions) * rig.placement.metres_per_unit > _PROP_SIZE * size
        and carrier_of(each, rig.object, skeleton.names, set()) in bones
    ]
    for each in props:
        each.hide_render = each.hide_viewport = each[_PUT_ASIDE] = True
    return [each.name for each in props]


def _new_empty(beside: Any, name: str) -> Any:
    empty = bpy.data.objects.new(name, None)
    local = (each for each in beside.users_collection if not (each.library or each.override_library))
    next(local, scene_of(beside).collection).objects.link(empty)
    empty.empty_display_size = 0.01
    return empty


def _place_point(top: Any, empty: Any, point: str, gun: Gun) -> None:
    up: Floats = gun.grip_axis if point == "grip" else np.array([0.0, 0.0, 1.0])
    turn = Vector((0, 0, 1)).rotation_difference(Vector(up.tolist()))
    empty[POINT], empty.parent, empty.parent_type = point, top, "OBJECT"
    empty.matrix_parent_inverse = Matrix()
    empty.matrix_basis = Matrix.LocRotScale((getattr(gun, point) / np.array(top.scale)).tolist(), turn, None)
    empty.empty_display_type = _LOOKS.get(point, "SPHERE")
    empty.empty_display_size = 0.05 if point == "grip" else 0.01
    empty.show_in_front = True  # most are inside the gun


def _on(top: Any, thing: Any) -> Any:
    """Its matrix in the gun's frame. Blender does not keep world matrices of hidden objects up to date."""
    if thing == top:
        return Matrix.Diagonal((*top.scale, 1))
    parent = _on(top, thing.parent)
    if thing.parent_type == "BONE" and (bone := thing.parent.pose.bones.get(thing.parent_bone)):
        parent = parent @ bone.matrix @ Matrix.Translation((0, bone.bone.length, 0))
    return parent @ thing.matrix_parent_inverse @ thing.matrix_basis
