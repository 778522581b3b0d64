"""Actions and their curves, alike before and after Blender 4.4 gave them slots."""

import math
import re
from collections.abc import Collection, Iterable
from typing import Any

import bpy
import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.limits import MAX_FRAMES
from ....runtime.maths.arrays import Floats
from .channels import PROPERTIES
from .keys import LINEAR, Keys, is_user_curve

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
_BONE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')
_CURVES_SAMPLED = 12  # enough to tell whose action it is
_SAME_FRAME = 0.02


def bone_of(path: str) -> str | None:
    match = _BONE.match(path)
    return bpy.utils.unescape_identifier(match[1]) if match else None


def describe_curve(curve: Any) -> str:
    bone = bone_of(curve.data_path)
    channel = f"{_BONE.sub('', curve.data_path).lstrip('.')}[{curve.array_index}]"
    return f"{channel} of the object" if bone is None else f'{channel} of bone "{bone}"'


def channelbags(action: Any) -> list[Any]:
    """Whatever holds the action's curves: one for each slot, or the action itself."""
    if not HAS_SLOTS:
        return [action]
    return [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]


def _bones_sampled(curves: Any) -> set[str]:
    count = len(curves)
    picks = {*range(0, count, max(1, count // _CURVES_SAMPLED)), count - 1} if count else ()
    return {bone for index in picks if (bone := bone_of(curves[index].data_path)) is not None}


def _share_found(bones: set[str], armature: Any) -> float:
    return sum(bone in armature.data.bones for bone in bones) / max(len(bones), 1)


def slot_for(action: Any, armature: Any) -> Any:
    """The slot that animates this rig, or None. Slot names vary too much to go by, so its curves decide."""
    slots = [slot for slot in action.slots if slot.target_id_type in ("OBJECT", "UNSPECIFIED")]
    if len(slots) < 2:
        return slots[0] if slots else None
    bags = {bag.slot_handle: bag for bag in channelbags(action)}

    def fit(slot: Any) -> tuple[bool, bool, float, bool]:
        bag = bags.get(slot.handle)
        share = _share_found(_bones_sampled(bag.fcurves), armature) if bag else 0.0
        return share > 0, slot.name_display == armature.name, share, armature in slot.users()

    return max(slots, key=fit)


def channelbag(action: Any, armature: Any, create: bool = False) -> Any:
    """What holds this rig's `fcurves` and `groups`, or None."""
    if not HAS_SLOTS:
        return action
    slot = slot_for(action, armature)
    if not create:
        # Not from the strip's list: each key found that way drags along a record of the way, and reads half as fast.
        bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips if slot)
        return next(filter(None, bags), None)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot or action.slots.new("OBJECT", armature.name), ensure=True)


def fcurves(action: bpy.types.Action, armature: bpy.types.Object, create: bool = False) -> Any:
    """The rig's curves in the action, with `find`, `new` and `remove`. May be an empty tuple, unless `create`."""
    bag = channelbag(action, armature, create)
    return () if bag is None else bag.fcurves


def find_curve(action: bpy.types.Action, armature: bpy.types.Object, path: str) -> Any:
    curves = fcurves(action, armature)
    return curves.find(path) if curves else None


def assigned(holder: Any) -> Any:
    """The action that an object plays, or None."""
    return holder.animation_data and holder.animation_data.action


def actions_in_use(holder: Any) -> set[bpy.types.Action]:
    """The assigned action, and those in the NLA."""
    return {assigned(holder), *actions_in_nla(holder)} - {None}


def actions_in_nla(holder: Any) -> set[bpy.types.Action]:
    tracks = holder.animation_data.nla_tracks if holder.animation_data else ()
    return {strip.action for track in tracks for strip in track.strips}


def rig_actions(armature: bpy.types.Object, among: Iterable[Any] | None = None) -> list[bpy.types.Action]:
    """The file's actions that are this rig's, by name. An empty one counts, so that it gets reported."""
    in_use = actions_in_use(armature)
    rivals = [each for each in bpy.data.objects if each.type == "ARMATURE" and each.data != armature.data]
    actions, rivals = (bpy.data.actions, rivals) if among is None else (among, [])
    mine = [action for action in actions if action in in_use or _belongs(action, armature, rivals)]
    return sorted(mine, key=lambda action: action.name)


def _belongs(action: Any, armature: Any, rivals: list[Any]) -> bool:
    curves = fcurves(action, armature)
    if curves and not rivals and (first := bone_of(curves[0].data_path)) and first in armature.data.bones:
        return True  # the usual case, and Blender walks its list from the start for each other curve asked for
    if bones := _bones_sampled(curves):
        share = _share_found(bones, armature)
        return share > 0 and all(_share_found(bones, rival) <= share for rival in rivals)
    links = getattr(getattr(armature, "aimstride", None), "links", ())  # its own settings' references are users too
    if action.users > action.use_fake_user + sum(link.action == action for link in links):
        return False  # something else plays it
    if not curves:
        return not any(bag.fcurves for bag in channelbags(action))
    return any(curve.data_path in PROPERTIES for curve in curves) and not _is_named_for_another(action, armature)


def _is_named_for_another(action: Any, armature: Any) -> bool:
    """Whether the action's name or slot points to another object, as "Cube|Take" or "CubeAction" do."""
    names = [action.name.partition("|")[0], action.name.partition("Action")[0]]
    names += [slot_for(action, armature).name_display] if HAS_SLOTS else []
    owners = [bpy.data.objects.get(name) for name in names if name != action.name]
    return armature not in owners and any(owners)


def assign(armature: bpy.types.Object, action: bpy.types.Action | None) -> None:
    data: Any = armature.animation_data or armature.animation_data_create()
    if data.use_tweak_mode:
        data.use_tweak_mode = False  # the action is read-only until then
    data.action = action
    if HAS_SLOTS and action is not None and (slot := slot_for(action, armature)):
        data.action_slot = slot


def assign_and_keep(armature: bpy.types.Object, action: bpy.types.Action) -> None:
    """As `assign`. An action that this leaves with no user would be dropped at the next save, so it gets a fake one."""
    before = assigned(armature)
    if before is not None and before != action and before.users == 1 and before.library is None:
        before.use_fake_user = True
    assign(armature, action)


def require_editable(action: bpy.types.Action) -> None:
    """Refuse a linked action: Blender accepts edits to it, then drops them on reload."""
    if action.library or action.override_library:
        raise AimstrideError(
            f'clip "{action.name}" is linked from another file, so changes to it would be lost. '
            "Make it local, or work in the file that holds it."
        )


def clip_range(action: bpy.types.Action, armature: bpy.types.Object, keys: Keys | None = None) -> tuple[float, float]:
    """The first and last frame, a whole number of frames apart. They are ints, unless the clip starts between frames.

    A manual range wins. Otherwise the rig's own keys decide, without baked curves, which may be older than an edit.
    """
    if action.use_frame_range:
        first, last = action.frame_start, action.frame_end
    else:
        first, last = (keys and keys.span) or _keyed_range(action, armature)
    if not last - first < MAX_FRAMES:
        raise AimstrideError(_too_long(action, armature, first, last))
    first = round(first) if abs(first - round(first)) < _SAME_FRAME else first
    return first, first + max(0, math.ceil(last - first - _SAME_FRAME))


def clip_frames(action: bpy.types.Action, armature: bpy.types.Object, keys: Keys | None = None) -> Floats:
    first, last = clip_range(action, armature, keys)
    return first + np.arange(round(last - first) + 1.0)


def _keyed_range(action: Any, armature: Any) -> tuple[float, float]:
    curves = [curve for curve in fcurves(action, armature) if not curve.is_empty]
    ranges = [each.range() for each in curves if not is_user_curve(each.data_path)] or [each.range() for each in curves]
    return (min([each[0] for each in ranges]), max([each[1] for each in ranges])) if ranges else (0, 0)


def _too_long(action: Any, armature: Any, first: float, last: float) -> str:
    start = (
        f'clip "{action.name}" runs from frame {first:,.0f} to {last:,.0f}, past the limit of {MAX_FRAMES:,} frames.'
    )
    if action.use_frame_range:
        return f"{start} Shorten its manual frame range."
    stray = max(fcurves(action, armature), key=lambda curve: max(map(abs, curve.range())))
    return f"{start} Delete the stray key on {describe_curve(stray)}, or give the action a manual frame range."


def is_muted(curve: Any) -> bool:
    """Whether Blender skips this curve. Since slots, it plays the curves of a muted group."""
    return bool(curve.mute or (not HAS_SLOTS and curve.group is not None and curve.group.mute))


def read_keys(action: bpy.types.Action, armature: bpy.types.Object) -> Keys:
    return Keys(fcurves(action, armature), groups_can_mute=not HAS_SLOTS)


def fingerprint(
    action: bpy.types.Action, armature: bpy.types.Object, ignore_paths: Collection[str] = (), keys: Keys | None = None
) -> str:
    """A digest of all that decides the action's motion. The same in every Blender version."""
    manual = f"@{action.frame_start:g}-{action.frame_end:g}" if action.use_frame_range else ""
    return (keys or read_keys(action, armature)).fingerprint(ignore_paths) + manual


def motion_digest(action: bpy.types.Action, armature: bpy.types.Object) -> str:
    """The fingerprint without the object's custom properties, so that a bake does not change it."""
    baked = {curve.data_path for curve in fcurves(action, armature) if is_user_curve(curve.data_path)}
    return fingerprint(action, armature, baked)


def set_keys(curve: Any, frames: Floats, values: Floats) -> None:
    """Fill an empty curve with linear keys."""
    keys = np.empty((len(frames), 2), np.float32)
    keys[:, 0], keys[:, 1] = frames, values
    points = curve.keyframe_points
    points.add(len(keys))
    points.foreach_set("co", keys.ravel())
    points.foreach_set("interpolation", np.full(len(keys), LINEAR, np.uint8))
    curve.update()


def curve_path(name: str) -> str:
    """The data path of a custom property of the object."""
    return f'["{bpy.utils.escape_identifier(name)}"]'


def write_curve(
    armature: bpy.types.Object, action: bpy.types.Action, name: str, values: Floats, first_frame: float
) -> None:
    """Key a custom property of the object on every frame, in place of any curve that it had in this action."""
    require_editable(action)
    if not 0 < len(name.encode()) <= 63:
        raise AimstrideError(f'a curve cannot be called "{name}": Blender allows 1 to 63 bytes. Rename it.')
    if not isinstance(armature.get(name), float):  # an integer property would truncate the curve
        armature.pop(name, None)
        armature[name] = 0.0
    remove_curve(armature, action, name)
    set_keys(fcurves(action, armature, create=True).new(curve_path(name)), first_frame + np.arange(len(values)), values)
    armature.update_tag()
    action.update_tag()


def remove_curve(armature: bpy.types.Object, action: bpy.types.Action, name: str) -> None:
    if curve := find_curve(action, armature, curve_path(name)):
        fcurves(action, armature).remove(curve)
