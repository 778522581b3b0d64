"""What each engine expects of a file, and a character in those terms."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from ....runtime.maths import quaternions
from ....runtime.maths.angles import yaw_rotation
from ....runtime.maths.arrays import Bools, Floats
from ....runtime.maths.vectors import unit
from ....runtime.model.body import Body
from ....runtime.model.clip import RootTrack
from ....runtime.model.pose import ModelPose, Pose
from ....runtime.model.skeleton import OBJECT, Skeleton
from ....runtime.posing.kinematics import to_local, to_model

TOP = 1  # the joint of an exported skeleton that all others hang from
SAME_SCALE = 0.002
_SMALLEST_SCALE = 1e-4  # children's positions are divided by it
_BONE_LENGTH = 0.1  # metres; neither format stores one


@dataclass(frozen=True, slots=True)
class Engine:
    """What one engine expects of a file. All are right-handed: Unreal and Unity mirror one axis as they import."""

    name: str
    suffix: Literal[".fbx", ".glb"]
    units_per_metre: float
    up: Literal["Y", "Z"]
    script: str
    # Godot takes root motion from any one bone, whole and in that bone's rest frame. So the top bone must not be the
    # hips, and must rest along the file's axes.
    plain_root: bool = False
    refused: str = ""  # characters that it does not keep in a clip's name

    @property
    def rotation(self) -> Floats:
        """The rotation from character space to the file's axes."""
        return quaternions.about(np.array([1.0, 0, 0]), -90.0 if self.up == "Y" else 0.0)


ENGINES = {
    engine.name: engine
    for engine in (
        Engine("unreal", ".fbx", 100.0, "Z", "aimstride_unreal.py"),
        Engine("unity", ".fbx", 1.0, "Y", "AimstrideImport.cs"),
        Engine("godot", ".glb", 1.0, "Y", "aimstride_godot.gd", plain_root=True, refused='.:@/"%,['),
    )
}


class Channel(NamedTuple):
    """What one track of a take animates."""

    node: str  # a bone or a part, by its name in the file; empty for a curve
    kind: str  # translation, rotation, scale, visibility, shape or curve
    name: str = ""  # of the shape key or the curve


@dataclass(frozen=True, eq=False)
class Take:
    """A clip as it goes into a file."""

    name: str
    pose: Pose  # in the file's axes and unit, of at least two frames; joint 0 never moves and is not written
    rate: float
    curves: Mapping[str, Floats] = field(default_factory=dict)  # in the engine's unit
    extras: Mapping[str, Any] = field(default_factory=dict)  # plain JSON
    scales: Mapping[int, Floats] = field(default_factory=dict)  # (3, F), local, for the few joints that have one
    parts: Mapping[Channel, Floats] = field(default_factory=dict)  # (n, F), of attached objects and shape keys
    steps: Mapping[Channel, Bools] = field(default_factory=dict)  # (F - 1,): it holds until the next frame, then jumps

    def tracks(self, bone_names: Sequence[str], scaled: set[int]) -> dict[Channel, Floats]:
        """The values of every channel of the bones (named from joint 1) and parts. Only `scaled` joints get a scale."""
        found = {}
        for joint, bone in enumerate(bone_names, 1):
            found[Channel(bone, "translation")] = self.pose.positions[:, joint]
            found[Channel(bone, "rotation")] = self.pose.rotations[:, joint]
            if joint in scaled:
                found[Channel(bone, "scale")] = self.scale_of(joint)
        return found | dict(self.parts)

    def held(self, channel: Channel) -> Bools:
        return self.steps[channel] if channel in self.steps else np.zeros(self.pose.count - 1, bool)

    loop: bool = False  # an engine should play it round and round

    def scale_of(self, joint: int) -> Floats:
        return self.scales.get(joint, np.ones((3, self.pose.count)))

    @property
    def times(self) -> Floats:
        return np.arange(self.pose.count) / self.rate


class EngineRig:
    """A body with no armature object, under one top bone, in an engine's axes and unit."""

    def __init__(self, body: Body, engine: Engine, needs_root: bool = False) -> None:
        self.body, self.engine = body, engine
        source = body.skeleton
        tops = source.children(OBJECT)
        above_hips = source.ancestors(body.humanoid.joints.get("hips", OBJECT))
        has_root = len(tops) == 1 and (tops[0] in above_hips or tops[0] == body.humanoid.joints.get("root"))
        self.added_root = len(tops) != 1 or (needs_root and not has_root)
        self.has_root = has_root or self.added_root  # the top bone is not the hips, so it may carry root motion
        names = (source.names[OBJECT], *[unused_name("root", source.names)] * self.added_root, *source.names[1:])
        parents = np.concatenate([[-1], source.parents + 1]) if self.added_root else source.parents
        tails = np.zeros((3, len(names)))
        tails[1] = _BONE_LENGTH * engine.units_per_metre
        self.skeleton = Skeleton(names, parents, Pose(quaternions.identity(len(names), 1), tails[..., None]), tails)
        self._top_turn = quaternions.identity(1)[:, 0]
        if engine.plain_root and self.has_root:
            self._top_turn = self.convert(source.rest).rotations[:, TOP, 0]
        self.skeleton = replace(self.skeleton, rest=self.convert(source.rest))

    @property
    def top(self) -> str:
        return self.skeleton.names[TOP]

    def axes_turn(self, bone: str) -> Floats:
        """The rotation from a bone's own axes in Blender to its axes in the file. Only a plain root has one."""
        return self._top_turn if bone == self.top else quaternions.identity(1)[:, 0]

    def convert(self, pose: Pose, root: RootTrack | None = None) -> Pose:
        """The pose in the file's axes and unit. An added root bone follows `root`, or stays at the origin."""
        model = to_model(self.body.skeleton, pose.astype(float))
        turn, frames = self.engine.rotation, pose.count
        rotations = [quaternions.identity(1, frames), quaternions.multiply(turn, model.rotations[:, 1:])]
        positions = [np.zeros((3, 1, frames)), model.positions[:, 1:]]
        if self.added_root:
            root = root or RootTrack(np.zeros((3, frames)), np.zeros(frames))
            heading = quaternions.multiply(turn, yaw_rotation(root.yaws))
            rotations.insert(TOP, quaternions.multiply(heading, quaternions.inverse(turn))[:, None])
            positions.insert(TOP, root.positions[:, None])
        placed = quaternions.rotate(turn, np.concatenate(positions, axis=1)) * self.engine.units_per_metre
        turned = np.concatenate(rotations, axis=1)
        turned[:, TOP] = quaternions.multiply(turned[:, TOP], quaternions.inverse(self._top_turn))
        local = to_local(self.skeleton, ModelPose(unit(turned), placed))
        return Pose(quaternions.continuous(local.rotations), local.positions)

    def with_scales(self, take: Take, sizes: Floats) -> tuple[Take, list[str]]:
        """The take with its joints at these model-space sizes, and the bones whose size had to be left out.

        Engines disagree on what uneven scale does to a bone's children, so only a bone with none may have it.
        """
        sizes = np.broadcast_to(np.maximum(sizes, _SMALLEST_SCALE), (*sizes.shape[:2], take.pose.count))
        sizes = np.concatenate([np.ones_like(sizes[:, :1])] * (1 + self.added_root) + [sizes[:, 1:]], axis=1)
        parents = np.maximum(self.skeleton.parents, 0)
        is_parent = np.isin(np.arange(len(parents)), parents)
        dropped = is_parent & (np.ptp(sizes, axis=0) > 10 * SAME_SCALE * sizes.max(axis=0)).any(axis=1)
        sizes[:, is_parent] = sizes[:, is_parent].mean(axis=0)
        sizes[:, dropped | (abs(sizes - 1).max(axis=(0, 2)) < SAME_SCALE)] = 1
        local = sizes / sizes[:, parents]
        scales = {int(joint): local[:, joint] for joint in np.flatnonzero(abs(local - 1).max(axis=(0, 2)) > 1e-5)}
        pose = Pose(take.pose.rotations, take.pose.positions / sizes[:, parents])
        names = [self.skeleton.names[joint] for joint in np.flatnonzero(dropped)]
        return replace(take, pose=pose, scales=scales), names


def scaled_joints(takes: Iterable[Take]) -> set[int]:
    """The joints that any take scales. Every take keys these, so that none keeps another's scale."""
    return {joint for take in takes for joint in take.scales}


def take_names(clip_names: Iterable[str], refused: str = "") -> dict[str, str]:
    """Each clip's name in the file: its own, with `_` for each refused character.

    It gets a suffix if an engine would clean it into the same name as another's.
    """
    cleaning = str.maketrans(dict.fromkeys(refused, "_"))
    names = list(clip_names)
    taken: set[str] = set()
    chosen = {}
    for name in sorted(names, key=lambda name: (not name.isidentifier(), name)):
        clashes = _as_engines_see(name) in taken
        chosen[name] = name.translate(cleaning) + (f"_{zlib.crc32(name.encode()):08x}" if clashes else "")
        taken.add(_as_engines_see(chosen[name]))
    return {name: chosen[name] for name in names}


def _as_engines_see(name: str) -> str:
    return re.sub(r"\W", "_", name).casefold()


def unused_name(name: str, names: Iterable[str]) -> str:
    """The name, changed if it is taken in any case. Engines need every node to have its own."""
    folded = {each.casefold() for each in names}
    while name.casefold() in folded:
        name += "_1"
    return name
