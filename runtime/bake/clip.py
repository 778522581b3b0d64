"""Bakes one clip."""

from dataclasses import replace

import numpy as np

from ..maths.angles import yaw_of
from ..maths.arrays import spans
from ..maths.vectors import length
from ..model.body import Body
from ..model.clip import DISTANCE, Bake, Clip, Contact, Kind, Marker, RootTrack
from .motion import FEET, measure_motion
from .settings import BakeSettings, ClipSettings


def bake_clip(
    body: Body, clip: Clip, settings: BakeSettings = BakeSettings(), own: ClipSettings = ClipSettings()
) -> Clip:  # noqa: B008
    motion = measure_motion(body, clip)
    carrier = motion.root or motion.object
    steps = length(np.diff(carrier.positions[:2]))
    distance = np.concatenate([[0.0], np.cumsum(steps)])
    kind: Kind = "pose" if clip.frames < 3 else "idle"
    contacts, curves = [], {}
    if distance[-1] > 0.02:
        slow = steps < 0.4 * steps.max()
        kind = "start" if slow[0] else "stop" if slow[-1] else "pivot" if slow.any() else "cycle"
        zero = {"stop": -1, "pivot": int(steps.argmin())}.get(kind, 0)
        curves = {DISTANCE: distance - distance[zero]}
        for side, foot in enumerate(FEET[: motion.feet.shape[2]]):
            for first, last in spans(length(np.diff(motion.feet[:, :, side])).min(axis=0) * clip.rate < 0.3):
                up = (last + 1) / clip.rate if last < clip.frames - 2 else None
                contacts.append(Contact(foot, first / clip.rate if first else None, up))
    markers = sorted((Marker(c.foot, c.down) for c in contacts if c.down is not None), key=lambda m: m.time)
    root = RootTrack(carrier.positions - carrier.positions[:, :1], carrier.yaws)
    speed = float(steps.max(initial=0) * clip.rate)
    direction = float(yaw_of(root.positions[:, min(2, clip.frames - 1)]))
    loop = kind in ("cycle", "idle")
    return replace(clip, bake=Bake(kind, root, "root", speed, direction, loop, curves, tuple(contacts), tuple(markers)))
