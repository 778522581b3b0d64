"""Many captured takes open with one frame of T-pose, which is no part of their motion."""

from dataclasses import replace

from ....runtime.maths import quaternions
from ....runtime.maths.vectors import length, unit
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ..maths.signals import changes
from .motion import Motion

STRAY_FRAME = (
    "opens with a frame far from the next, such as a T-pose, which the bake passed over. "
    "To keep it out of playback too, give the action a manual frame range."
)
_LEAP, _SNAP = 0.5, 45.0  # metres for the hips and degrees for a joint, in one frame
_FEWEST_FRAMES = 10  # a shorter clip cannot show what is usual for it
_LEAP_OVER_REST = 3  # times any later step of the hips
_SNAP_OVER_REST = 2  # times any later turn of a joint


def opens_with_a_stray_frame(motion: Motion) -> bool:
    """The first change is large, and well beyond any later one."""
    if motion.frames < _FEWEST_FRAMES:
        return False
    hips = motion.hips.positions
    leap = length(hips[:, 1] - hips[:, 0])
    if leap > _LEAP * motion.size and leap > _LEAP_OVER_REST * length(changes(hips[:, 1:])).max():
        return True
    snap = motion.limb_steps[:, 0].max(initial=0.0)
    return bool(snap > _SNAP and snap > _SNAP_OVER_REST * motion.limb_steps[:, 1:].max())


def without_stray_frame(clip: Clip) -> Clip:
    """As long as before: the motion of the next two frames is carried back to the first."""
    rotations, positions = quaternions.continuous(clip.pose.rotations).copy(), clip.pose.positions.copy()
    rotations[..., 0] = unit(2 * rotations[..., 1] - rotations[..., 2])
    positions[..., 0] = 2 * positions[..., 1] - positions[..., 2]
    return replace(clip, pose=Pose(rotations, positions))
