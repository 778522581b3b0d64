"""A stage on which the objects that go with a rig, and their shape keys, play each clip along with it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy

from ..actions.curves import HAS_SLOTS, find_curve, rig_actions
from ..actions.keys import is_user_curve
from ..reading.stage import Stage, set_path, split_path
from ..reading.switches import Switch, resting_switches
from ..rig.references import references, with_leaders
from ..rig.rig import Rig
from .companions import find_companions
from .meshes import shape_keys


class PartStage(Stage):
    """Plays clips on copies of the attached parts. What a clip does not key is at rest."""

    def __init__(self, rig: Rig, things: Sequence[Any]) -> None:
        armature, clips = rig.object, rig_actions(rig.object)
        drivers = [target for keys in filter(None, map(shape_keys, things)) for _, _, target in references(keys)]
        props = [*things, *(each for each in drivers if isinstance(each, bpy.types.Object))]
        rigs_own = set(with_leaders([armature])) - set(things)  # a hand may follow a magazine
        objects = [each for each in with_leaders(props) if each not in rigs_own]
        self._owners = {each: each for each in objects}
        self._owners |= {keys: each for each in (*things, *objects) if (keys := shape_keys(each))}
        self.companions = {
            block: find_companions(block, owner, armature, clips) for block, owner in self._owners.items()
        }
        self._resting = {block: _resting_values(block, found.values()) for block, found in self.companions.items()}
        self._inputs, self._follows_pose = _driver_inputs(armature, list(self._owners))
        self._follows_pose |= any(_is_led_loosely(each, rig) for each in objects)
        self._switches = [*resting_switches(armature, rig.binding), *_resting_inputs(armature, self._inputs, clips)]
        self._blocks: dict[Any, Any] = {}
        super().__init__(armature, rig.binding, props)

    def may_move(self, clip: Any) -> bool:
        """False if the clip surely leaves every part at rest on its bone."""
        keyed = any(find_curve(clip, self._source, path) for path in self._inputs)
        return self._follows_pose or keyed or any(clip in found for found in self.companions.values())

    def curves_with(self, clip: Any) -> list[Any]:
        """The curves that play with this clip on other things than the rig."""
        return [curve for found in self.companions.values() if clip in found for curve in found[clip].curves]

    def play_clip(self, clip: Any) -> None:
        """Play the action with its companions. None is the rest pose."""
        self.play(clip, self._switches)
        for block, copy in self._blocks.items():
            data = copy.animation_data or copy.animation_data_create()
            data.use_tweak_mode, data.use_nla, data.action = False, False, None
            for path, index, value in self._resting[block]:
                set_path(copy, path, index, value)
            if companion := self.companions[block].get(clip):
                data.action = companion.action
                if HAS_SLOTS:
                    data.action_slot = companion.slot
            copy.update_tag()

    def unfold(self) -> None:
        """Give a size to each object that rests at a scale of zero and is keyed to grow, or its mesh would be lost."""
        for block, copy in self._blocks.items():
            if any(path == "scale" and abs(value) < 1e-3 for path, _, value in self._resting[block]):
                copy.scale = (1, 1, 1)

    def is_shown(self, thing: Any) -> bool:
        """Whether the part is visible on the frame last evaluated."""
        return not self._copies[thing].evaluated_get(self._depsgraph).hide_render

    def weights(self, thing: Any) -> dict[str, float]:
        if not (keys := shape_keys(thing)):
            return {}
        blocks = self._blocks[keys].evaluated_get(self._depsgraph).key_blocks
        return {key.name: 0.0 if key.mute else key.value for key in blocks[1:]}

    def _build(self) -> None:
        super()._build()
        for block, owner in self._owners.items():
            if block != owner:
                self._copies[owner].data = self._copies[owner.data] = owner.data.copy()
            self._blocks[block] = self._copies[owner] if block == owner else self._copies[owner].data.shape_keys
        copies = self._copies | self._blocks
        for copy in self._blocks.values():
            for holder, name, target in references(copy):
                if target in copies:
                    setattr(holder, name, copies[target])


def _resting_values(block: Any, companions: Any) -> list[Switch]:
    """The rest value of each keyed property: 0 for a shape, else where clips most often start or end."""
    ends: dict[tuple[str, int], Counter[float]] = defaultdict(Counter)
    for curve in (curve for companion in dict.fromkeys(companions) for curve in companion.curves):
        values = [curve.keyframe_points[end].co[1] for end in (0, -1)]
        is_weight = curve.data_path.startswith("key_blocks") and curve.data_path.endswith(".value")
        ends[curve.data_path, curve.array_index].update([0.0] if is_weight else values)
    found = []
    for (path, index), counts in ends.items():
        with suppress(ValueError, TypeError, IndexError):  # a dead channel, or one that holds no number
            now = block.path_resolve(path)
            kind = type(now[index] if hasattr(now, "__len__") else now)
            found += [(path, index, kind(counts.most_common(1)[0][0]))] if kind is not str else []
    return found


def _driver_inputs(armature: Any, blocks: list[Any]) -> tuple[set[str], bool]:
    """The rig's custom properties that these blocks' drivers read, and whether they read anything else."""
    paths, others = set(), False
    for curve in (curve for block in blocks if block.animation_data for curve in block.animation_data.drivers):
        others |= not curve.driver.variables
        for variable in curve.driver.variables:
            target = variable.targets[0]
            if variable.type == "SINGLE_PROP" and target.id == armature and is_user_curve(target.data_path):
                paths.add(target.data_path)
            else:
                others = True
    driven = {curve.data_path for curve in armature.animation_data.drivers} if armature.animation_data else set()
    return paths, others or bool(paths & driven)


def _resting_inputs(armature: Any, paths: set[str], clips: list[Any]) -> list[Switch]:
    found = []
    for path in paths:
        if any(find_curve(clip, armature, path) for clip in clips):
            with suppress(ValueError, TypeError):
                owner, name, _ = split_path(armature, path)
                found.append((path, 0, type(owner[name])(owner.id_properties_ui(name).as_dict().get("default", 0))))
    return found


def _is_led_loosely(thing: Any, rig: Rig) -> bool:
    """Whether a constraint or an unexported bone, such as a control rig's socket, moves the part."""
    on_bone = thing.parent == rig.object and thing.parent_type == "BONE"
    return bool(thing.constraints) or (on_bone and thing.parent_bone not in rig.body.skeleton.names)
