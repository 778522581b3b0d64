"""Adds takes to a binary glTF file: bone tracks, and curves and markers in each animation's extras."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...runtime.formats.engines import Take
from ...runtime.maths.arrays import Floats

_FLOAT = 5126
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}
_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")


class Glb:
    def __init__(self, data: bytes) -> None:
        start = _HEADER.size + _CHUNK.size
        end = start + _CHUNK.unpack_from(data, _HEADER.size)[0]
        self.document: dict[str, Any] = json.loads(data[start:end])
        self.buffer = bytearray(data[end + _CHUNK.size :])

    def add_take(self, nodes: Sequence[int], take: Take, scaled: set[int]) -> None:
        """`nodes` has the node of each of the take's joints, from joint 1."""
        times = self._accessor(take.times[None], bounded=True)
        samplers: list[dict[str, Any]] = []
        channels: list[dict[str, Any]] = []
        for joint, node in enumerate(nodes, 1):
            tracks = {
                "translation": take.pose.positions[:, joint],
                "rotation": take.pose.rotations[[1, 2, 3, 0], joint],
            }
            if joint in scaled:
                tracks["scale"] = take.scale_of(joint)
            for path, track in tracks.items():
                channels.append({"sampler": len(channels), "target": {"node": node, "path": path}})
                samplers.append({"input": times, "output": self._accessor(track), "interpolation": "LINEAR"})
        curves = {name: np.round(values.astype(float), 6).tolist() for name, values in take.curves.items()}
        animation = {"name": take.name, "samplers": samplers, "channels": channels}
        self._append("animations", animation | {"extras": {**take.extras, "curves": curves}})

    def to_bytes(self) -> bytes:
        if self.buffer:
            self.document["buffers"] = [{"byteLength": len(self.buffer)}]
        text = json.dumps(self.document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = _CHUNK.pack(len(text), b"JSON") + text
        if self.buffer:
            body += _CHUNK.pack(len(self.buffer), b"BIN\0") + self.buffer
        return _HEADER.pack(b"glTF", 2, _HEADER.size + len(body)) + body

    def _accessor(self, track: Floats, bounded: bool = False) -> int:
        rows = track.T.astype("<f4")
        view = self._append("bufferViews", {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": rows.nbytes})
        self.buffer += rows.tobytes()
        accessor = {"bufferView": view, "componentType": _FLOAT, "count": len(rows), "type": _TYPES[len(track)]}
        if bounded:
            accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self._append("accessors", accessor)

    def _append(self, section: str, item: dict[str, Any]) -> int:
        self.document.setdefault(section, []).append(item)
        return len(self.document[section]) - 1
