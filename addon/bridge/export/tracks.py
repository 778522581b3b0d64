"""How a clip moves, shows and shapes the parts that go with a rig."""

from collections.abc import Sequence

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.arrays import Floats
from ...offline.export.engines import Channel, EngineRig
from ..actions.matrices import compose, rigid, split
from ..rig.rig import Rig
from .part_stage import PartStage
from .parts import Part, bone_frames


def part_tracks(
    rig: Rig, target: EngineRig, parts: Sequence[Part], stage: PartStage, action: object, frames: Floats
) -> dict[Channel, Floats]:
    """The parts' tracks, `(n, F)`, in the file's axes and unit, as if no bone were scaled. None is the rest pose."""
    stage.play_clip(action)
    bones, worlds, weights, shown = [], [], [], []
    for frame in frames:
        bones.append(stage.world_matrices(np.array([frame]))[[rig.binding.rows[part.bone] for part in parts], 0])
        worlds.append([stage.world_of(part.source) for part in parts])
        weights.append([stage.weights(part.source) for part in parts])
        shown.append([stage.is_shown(part.source) for part in parts])
    stage.stop()
    matrices = bone_frames(rig, np.array(bones)) @ np.array(worlds)
    tracks: dict[Channel, Floats] = {}
    for column, part in enumerate(parts):
        name = part.name
        own = {Channel(name, "visibility"): np.array([[each[column] for each in shown]], float)}
        for key in part.weights:
            own[Channel(name, "shape", key)] = np.array([[each[column][key] for each in weights]])
        for kind, track in _transforms(target, part, matrices[:, column]).items() if part.bone else ():
            own[Channel(name, kind)] = track
        if not all(np.isfinite(track).all() for track in own.values()):
            raise AimstrideError(f'"{name}" has a key or driver that gives no number (NaN). Delete or retype it.')
        tracks |= own
    return tracks


def _transforms(target: EngineRig, part: Part, matrices: Floats) -> dict[str, Floats]:
    """A part's transform tracks, without the scale that it has at rest, which is in its mesh."""
    turn = compose(target.axes_turn(part.bone)[:, None], np.zeros((3, 1)))
    placed = turn @ matrices @ np.linalg.pinv(part.matrix) @ rigid(part.matrix[None])
    rotations, positions = split(placed)
    scales = np.linalg.norm(placed[:, :3, :3], axis=1).T
    scales[0] *= np.where(np.linalg.det(placed[:, :3, :3]) < 0, -1, 1)
    return {
        "translation": positions * target.engine.units_per_metre,
        "rotation": quaternions.continuous(rotations),
        "scale": scales,
    }
