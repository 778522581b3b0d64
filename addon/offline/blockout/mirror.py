"""Fills a slot with the mirror image of the other side's clip."""

from dataclasses import replace

import numpy as np

from ....runtime.compile.mirror import mirror_image
from ....runtime.maths import quaternions
from ....runtime.model.clip import Clip, RootTrack
from ....runtime.model.skeleton import OBJECT
from ....runtime.model.slots import SLOTS
from ....runtime.posing.kinematics import to_local
from ....runtime.posing.travel import in_place
from ..posing.travel import travelling
from .anatomy import Anatomy
from .stance import holding_hands
from .torso import bend_spine

_ACROSS = np.array([-1, 1, 1], np.float32)[:, None]


def twin_slot(slot: str) -> str | None:
    twin = slot.replace("Left", "Right") if "Left" in slot else slot.replace("Right", "Left")
    return twin if twin != slot and twin in SLOTS else None


def mirrored(anatomy: Anatomy, clip: Clip) -> Clip:
    """An unbaked mirror image of a baked clip. A held weapon stays in its hand: then the chest and arms are kept."""
    body, root = anatomy.body, clip.baked.root
    source = in_place(body, clip.pose, root)
    model = anatomy.model_of(source)
    pose = mirror_image(body, source, model)
    if anatomy.spine and holding_hands(anatomy, model):
        chest, upper = anatomy.spine[-1], anatomy.below(anatomy.spine[0])
        pose.rotations[:, upper], pose.positions[:, upper] = source.rotations[:, upper], source.positions[:, upper]
        result = anatomy.model_of(pose)
        bend_spine(
            anatomy,
            result,
            quaternions.multiply(model.rotations[:, chest], quaternions.inverse(result.rotations[:, chest])),
        )
        pose = to_local(body.skeleton, result)
    carrier = {"object": OBJECT, "hips": anatomy.hips}.get(clip.baked.source)
    path = clip.baked.path  # the copy of an in-place clip gets root motion, like all that are generated
    pose = travelling(body, pose, RootTrack(path * _ACROSS, -root.yaws), carrier)
    return replace(clip, pose=pose, bake=None)
