"""Adds takes to an FBX tree: the tracks of bones and parts, and curves as animated properties of the top bone."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from ....runtime.maths.angles import wrap
from ....runtime.maths.arrays import Bools, Floats, Ints
from ...offline.export.engines import Channel, Take, scaled_joints
from ...offline.maths.rotations import to_matrix
from .fbx_tree import Node, object_name

TICKS_PER_SECOND = 46_186_158_000
_KEY_VERSION = 4008
_LINEAR_KEY, _CONSTANT_KEY = 24836, 2
_KEY_TANGENTS = np.array([0, 0, 9.419963346924634e-30, 0], np.float32)  # the default weights, packed in a float
_TRANSFORMS = {
    "translation": (b"T", b"Lcl Translation", 0.0),
    "rotation": (b"R", b"Lcl Rotation", 0.0),
    "scale": (b"S", b"Lcl Scaling", 1.0),
}


def add_takes(tree: Node, bone_names: Sequence[str], takes: Sequence[Take]) -> Iterator[Node]:
    """Prepare an FBX tree for the takes, and give their objects, which are made only as the file is written.

    `bone_names` is in the order of their joints, from joint 1.
    """
    writer = _TakeWriter(tree, bone_names, scaled_joints(takes))
    _recount(tree, sum(map(writer.declare, takes), Counter[bytes]()))
    if takes:
        _set_time_span(tree, max(int(_ticks(take)[-1]) for take in takes))
    return (node for take in takes for node in writer.objects_of(take))


def _recount(tree: Node, to_come: Counter[bytes]) -> None:
    """Bring the table of how many objects there are of each type up to date."""
    definitions = tree.one(b"Definitions")
    counts = Counter(each.tag for each in tree.one(b"Objects").children) + to_come + Counter([b"GlobalSettings"])
    listed = {each.values[0]: each for each in definitions.all(b"ObjectType")}
    for tag in counts:
        if tag not in listed:
            listed[tag] = definitions.add(b"ObjectType", "S", tag)
            listed[tag].add(b"Count", "I", 0)
    for tag, entry in listed.items():
        entry.one(b"Count").values[0] = counts[tag]
    definitions.one(b"Count").values[0] = counts.total()


def euler_tracks(rotations: Floats) -> Floats:
    """Degrees about X, then Y, then Z, `(3, J, F)`, each frame as near to the one before as its rotation allows."""
    matrix = to_matrix(rotations)
    level = np.hypot(matrix[0, 0], matrix[1, 0])
    y = np.arctan2(-matrix[2, 0], level)
    # At a right angle about Y, X and Z turn about one axis. Z then keeps its last value, and X makes up the rest.
    free = level > 1e-5
    last_free = np.maximum.accumulate(np.where(free, np.arange(free.shape[-1]), free.argmax(axis=-1)[:, None]), axis=-1)
    z = np.take_along_axis(np.arctan2(matrix[1, 0], matrix[0, 0]), last_free, axis=-1)
    sine, cosine = np.sin(z), np.cos(z)
    x = np.arctan2(sine * matrix[0, 2] - cosine * matrix[1, 2], cosine * matrix[1, 1] - sine * matrix[0, 1])
    first = np.degrees([x, y, z])
    second = np.array([first[0] + 180, 180 - first[1], first[2] + 180])  # the same rotation
    stay = abs(wrap(np.diff(first))).sum(axis=0)
    cross = abs(wrap(second[..., 1:] - first[..., :-1])).sum(axis=0)
    crossed = np.cumsum(np.pad(cross < stay, ((0, 0), (1, 0))), axis=-1) % 2 == 1
    return np.unwrap(np.where(crossed, second, first), period=360.0)


class _TakeWriter:
    def __init__(self, tree: Node, bone_names: Sequence[str], scaled: set[int]) -> None:
        objects, self.connections, self.index = (tree.one(tag) for tag in (b"Objects", b"Connections", b"Takes"))
        self.bone_names, self.models = bone_names, {each.name: each for each in objects.all(b"Model")}
        self.shapes, self.scaled = _shape_channels(objects, self.connections), scaled
        self.uids = count(max(each.uid for each in objects.children) + 1)
        self.targets: dict[Channel, tuple[Node, bytes, bytes]] = {}
        self.made = Node(b"Objects")  # of one take

    def declare(self, take: Take) -> Counter[bytes]:
        """Mark the properties that the take animates, and count the objects that it will have."""
        tracks = self._tracks(take)
        self.targets |= {key: self._target(key) for key in tracks if key not in self.targets}
        curves = sum(3 if key.kind in _TRANSFORMS else 1 for key in tracks)
        counts = {b"AnimationCurveNode": len(tracks), b"AnimationCurve": curves}
        return Counter({b"AnimationStack": 1, b"AnimationLayer": 1} | counts)

    def objects_of(self, take: Take) -> list[Node]:
        self.made, ticks, tracks = Node(b"Objects"), _ticks(take), self._tracks(take)
        layer = self._stack(take, int(ticks[-1]))
        turns = [key for key in tracks if key.kind == "rotation"]
        eulers = euler_tracks(np.stack([tracks[key] for key in turns], axis=1).astype(float))
        tracks |= dict(zip(turns, eulers.swapaxes(0, 1), strict=True))
        layouts: dict[bytes, list[Node]] = {}
        for key, track in tracks.items():
            held = take.held(key) | (key.kind == "visibility")
            if (steps := held.tobytes()) not in layouts:
                layouts[steps] = _key_layout(ticks, held)
            self._curves(layer, key, 100 * track if key.kind == "shape" else track, layouts[steps])
        return self.made.children

    def _tracks(self, take: Take) -> dict[Channel, Floats]:
        """Without the shape keys of a mesh that has no vertices."""
        tracks = take.tracks(self.bone_names, self.scaled)
        tracks |= {Channel("", "curve", name): values[None] for name, values in take.curves.items()}
        return {key: track for key, track in tracks.items() if key.kind != "shape" or key in self.shapes}

    def _target(self, key: Channel) -> tuple[Node, bytes, bytes]:
        """The node that a channel animates, the name of its curves, and the property, which is marked as animated."""
        if key.kind in _TRANSFORMS:
            name, target, default = _TRANSFORMS[key.kind]
            _animate_property(holder := self.models[key.node], target, target, b"A+", (default,) * 3)
        elif key.kind == "visibility":
            name = target = b"Visibility"
            _animate_property(holder := self.models[key.node], target, target, b"A+", (1.0,))
        elif key.kind == "curve":
            name = target = key.name.encode()
            _animate_property(holder := self.models[self.bone_names[0]], target, b"Number", b"A+U", (0.0,))
        else:
            name = target = b"DeformPercent"
            _animate_property(holder := self.shapes[key], target, b"Number", b"A+", (0.0,))
        return holder, name, target

    def _stack(self, take: Take, end: int) -> Node:
        stack = self._object(b"AnimationStack", take.name, b"AnimStack")
        properties = stack.add(b"Properties70")
        for name, time in ((b"LocalStart", 0), (b"LocalStop", end), (b"ReferenceStart", 0), (b"ReferenceStop", end)):
            properties.add(b"P", "SSSSL", name, b"KTime", b"Time", b"", time)
        properties.add(b"P", "SSSSS", b"aimstride", b"KString", b"", b"U", json.dumps(take.extras).encode())
        layer = self._object(b"AnimationLayer", take.name, b"AnimLayer")
        self.connections.add(b"C", "SLL", b"OO", layer.uid, stack.uid)
        entry = self.index.add(b"Take", "S", take.name.encode())
        entry.add(b"FileName", "S", f"{take.name}.tak".encode())
        entry.add(b"LocalTime", "LL", 0, end)
        entry.add(b"ReferenceTime", "LL", 0, end)
        return layer

    def _curves(self, layer: Node, key: Channel, track: Floats, shared: Sequence[Node]) -> None:
        holder, name, target = self.targets[key]
        labels = (b"d|X", b"d|Y", b"d|Z") if key.kind in _TRANSFORMS else (b"d|" + name,)
        group = self._object(b"AnimationCurveNode", name.decode(), b"AnimCurveNode")
        properties = group.add(b"Properties70")
        self.connections.add(b"C", "SLL", b"OO", group.uid, layer.uid)
        self.connections.add(b"C", "SLLS", b"OP", group.uid, holder.uid, target)
        for channel, values in zip(labels, track, strict=True):
            properties.add(b"P", "SSSSD", channel, b"Number", b"", b"A", first := float(values[0]))
            curve = self._object(b"AnimationCurve", "", b"AnimCurve")
            keys = Node(b"KeyValueFloat", "f", [np.asarray(values, np.float32)])
            curve.children = [Node(b"Default", "D", [first]), *shared[:2], keys, *shared[2:]]
            self.connections.add(b"C", "SLLS", b"OP", curve.uid, group.uid, channel)

    def _object(self, tag: bytes, name: str, kind: bytes) -> Node:
        return self.made.add(tag, "LSS", next(self.uids), object_name(name, kind), b"")


def _key_layout(ticks: Ints, held: Bools) -> list[Node]:
    """A curve's nodes other than its values. A take has hundreds of curves, and those that step alike share these."""
    runs = np.flatnonzero(np.diff(held, prepend=~held[0]))  # where keys of the other kind begin
    return [
        Node(b"KeyVer", "I", [_KEY_VERSION]),
        Node(b"KeyTime", "l", [ticks]),
        Node(b"KeyAttrFlags", "i", [np.where(held[runs], _CONSTANT_KEY, _LINEAR_KEY).astype(np.int32)]),
        Node(b"KeyAttrDataFloat", "f", [np.tile(_KEY_TANGENTS, len(runs))]),
        Node(b"KeyAttrRefCount", "i", [np.diff(runs, append=len(ticks)).astype(np.int32)]),
    ]


def _shape_channels(objects: Node, connections: Node) -> dict[Channel, Node]:
    """Each shape key's node, found through its deformer, geometry and model."""
    by_uid = {each.uid: each for each in objects.children}
    above = {each.values[1]: each.values[2] for each in connections.children}
    return {
        Channel(by_uid[above[above[above[each.uid]]]].name, "shape", each.name): each
        for each in objects.all(b"Deformer")
        if each.values[2] == b"BlendShapeChannel"
    }


def _ticks(take: Take) -> Ints:
    return np.rint(take.times * TICKS_PER_SECOND).astype(np.int64)


def _animate_property(model: Node, name: bytes, kind: bytes, flags: bytes, default: tuple[float, ...]) -> None:
    properties = next(iter(model.all(b"Properties70")), None) or model.add(b"Properties70")
    found = next((each for each in properties.children if each.values[0] == name), None)
    if found is None:
        properties.add(b"P", "SSSS" + "D" * len(default), name, kind, b"", flags, *default)
    else:
        found.values[3] = flags


def _set_time_span(tree: Node, end: int) -> None:
    for each in tree.one(b"GlobalSettings").one(b"Properties70").children:
        if each.values[0] == b"TimeSpanStop":
            each.values[4] = end
