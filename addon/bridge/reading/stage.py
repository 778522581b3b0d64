"""Blender's own evaluation, run on a copy of the rig in a scene of its own.

The user's rig is never touched, and its NLA, tweak mode, visibility, meshes and time remapping have no say.
"""

import math
from collections.abc import Collection, Sequence
from typing import Any, Self

import bpy
import numpy as np

from ....runtime.maths.arrays import Bools, Floats
from ..actions.channels import set_bone_channels, set_object_channels
from ..actions.curves import HAS_SLOTS, bone_of, channelbags, slot_for
from ..actions.matrices import matrices_of
from ..meshes import depsgraph_of
from ..removal import remove_blocks
from ..rig.binding import Binding
from ..rig.pruning import keep_only, strip_looks
from ..rig.references import references, with_leaders
from .sampling import Curves, held_channels

_NAME = "Aimstride stage"


class Stage:
    def __init__(self, armature: Any, binding: Binding, props: Sequence[Any] = (), only: Collection[str] = ()) -> None:
        """Given `only` some bones, it may leave the others at rest in the scene, which is quicker."""
        self._source, self._binding, self._props, self._only = armature, binding, props, only
        self._scene: Any = bpy.data.scenes.new(_NAME)
        self._copies: dict[Any, Any] = {}
        try:
            self._build()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        remove_blocks([self._scene, *self._copies.values()])

    def play(self, action: Any, switches: Sequence[tuple[str, int, Any]], curves: Curves | None = None) -> None:
        """Start from the rest pose and these other values, so that nothing is left from the action before.

        Given its `curves`, those that hold still are set once instead of on every frame, which can halve the work.
        """
        self.stop()
        data, channels = self._rig.animation_data, self._binding.neutral()[:, :, 0]
        slot = slot_for(action, self._source) if HAS_SLOTS and action is not None else None
        played = action
        if curves is not None:
            still, channels = held_channels(curves, self._binding)
            muted = curves.keys.muted.copy()
            muted[curves.places[still | ~np.isin(curves.rows, [0, *self._rows])]] = True
            played = self._muted_copy(action, slot, muted)
        data.action = played
        if slot is not None:
            data.action_slot = next(each for each in played.slots if each.handle == slot.handle)
            self._play_on_others(action)
        for path, index, value in switches:
            if (bone := bone_of(path)) is None or bone in self._rig.pose.bones:
                set_path(self._rig, path, index, value)
        self.pose(channels)

    def _muted_copy(self, action: Any, slot: Any, muted: Bools) -> Any:
        copy = self._copies["action"] = action.copy()
        bag = next(each for each in channelbags(copy) if slot is None or each.slot_handle == slot.handle)
        bag.fcurves.foreach_set("mute", muted)
        return copy

    def stop(self) -> None:
        """Leaves the file's actions, and their counts of users, as they were."""
        self._rig.animation_data.action = None
        if copy := self._copies.pop("action", None):
            bpy.data.actions.remove(copy)

    def pose(self, channels: Floats) -> None:
        set_object_channels(self._rig, channels[:, 0])
        set_bone_channels(self._rig, channels[:, self._rows])

    def world_matrices(self, frames: Floats) -> Floats:
        """`(rows, F, 4, 4)`."""
        world = (self._binding.home.matrix @ self._binding.rests)[:, None].repeat(len(frames), axis=1)
        for column, frame in enumerate(frames.tolist()):
            self._scene.frame_set(math.floor(frame), subframe=frame % 1)
            rig = self.evaluated
            world[0, column] = rig.matrix_world
            world[self._rows, column] = world[0, column] @ matrices_of(rig.pose.bones, "matrix")
        return world

    @property
    def evaluated(self) -> Any:
        """The rig on the frame last evaluated, with what its drivers set."""
        return self._rig.evaluated_get(self._depsgraph)

    def world_of(self, prop: Any) -> Floats:
        """On the frame last evaluated."""
        return np.array(self._copies[prop].evaluated_get(self._depsgraph).matrix_world)

    def _build(self) -> None:
        for source in with_leaders([self._source, *self._props]):
            self._copies[source] = source.copy()
        self._rig = rig = self._copies[self._source]
        rig.data = self._copies[self._source.data] = self._source.data.copy()
        rig.data.pose_position = "POSE"
        for copy in self._copies.values():
            for holder, name, target in references(copy):
                if target in self._copies:
                    _repoint(holder, name, self._copies[target])
            if isinstance(copy, bpy.types.Object):
                copy.driver_remove("hide_viewport")  # a hidden object is not evaluated
                copy.hide_viewport = False
                copy.modifiers.clear()
                copy.property_unset("aimstride")  # its links to a muzzle would bring the original rig along
                self._scene.collection.objects.link(copy)
        strip_looks(rig)
        self._isolate(rig)
        if self._only:
            keep_only(rig, self._only, self._scene)
        self._rows = np.array([self._binding.rows[name] for name in rig.pose.bones.keys()], int)  # noqa: SIM118
        self._depsgraph = depsgraph_of(self._scene, view_layer=self._scene.view_layers[0])

    def _isolate(self, rig: Any) -> None:
        data = rig.animation_data or rig.animation_data_create()
        data.use_tweak_mode = False
        data.use_nla = False
        data.action_influence, data.action_blend_type, data.action_extrapolation = 1.0, "REPLACE", "HOLD"
        if rig.parent:  # held where the fast path holds it
            rig.parent = anchor = self._copies["anchor"] = bpy.data.objects.new(_NAME, None)
            self._scene.collection.objects.link(anchor)
            rig.parent_type = "OBJECT"
            rig.matrix_parent_inverse = self._binding.home.above.T.tolist()

    def _play_on_others(self, action: Any) -> None:
        """One action can also animate the rig's targets and props, each in a slot of its own."""
        slots = {slot.name_display: slot for slot in action.slots if slot.target_id_type == "OBJECT"}
        for source, copy in self._copies.items():
            if isinstance(source, bpy.types.Object) and source != self._source and source.name in slots:
                data = copy.animation_data or copy.animation_data_create()
                data.use_tweak_mode = False
                data.action = action
                data.action_slot = slots[source.name]


class StageUser:
    """Sets up a stage only if it needs one, and closes it at the end of a `with` block."""

    _stage: Stage | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._stage:
            self._stage.close()
        self._stage = None


def _repoint(holder: Any, name: str, target: Any) -> None:
    if name != "parent":
        setattr(holder, name, target)
        return
    kept = holder.parent_type, holder.parent_bone, holder.matrix_parent_inverse.copy()
    holder.parent = target
    holder.parent_type, holder.parent_bone, holder.matrix_parent_inverse = kept


def split_path(block: Any, path: str) -> tuple[Any, str, bool]:
    """What holds the property at a data path, its name, and whether it is a custom one. ValueError if there is none."""
    block.path_resolve(path)
    custom = path.endswith('"]')
    owner, _, name = path[:-2].rpartition('["') if custom else path.rpartition(".")
    return block.path_resolve(owner) if owner else block, bpy.utils.unescape_identifier(name), custom


def set_path(block: Any, path: str, index: int, value: Any) -> None:
    owner, name, custom = split_path(block, path)
    current = block.path_resolve(path)
    if hasattr(current, "__len__") and not isinstance(current, str):
        current[index] = value
    elif custom:
        owner[name] = value
    else:
        setattr(owner, name, value)
