"""Refuses a pack whose arrays do not fit each other."""

from ...model.clip import Clip
from ...play.pack import Pack


def check_shapes(pack: Pack) -> None:
    """Raises ValueError unless the parts belong to one skeleton."""
    body, joints = pack.body, len(pack.body.skeleton)
    poses = [body.standing, *(clip.pose for clip in pack.clips.values()), *(grid.base for grid in pack.grids.values())]
    if any(pose.rotations.shape[1] != joints or pose.count < 1 for pose in poses):
        raise ValueError("a pose does not fit the skeleton")
    if not all(0 <= joint < joints for joint in (*body.humanoid.joints.values(), *body.humanoid.spine)):
        raise ValueError("a role names a joint that the skeleton lacks")
    for each in body.followers:
        fits = each.position.shape == (3,) and (each.rotation is None or each.rotation.shape == (4,))
        if not (fits and 0 < each.joint < joints and 0 < each.leader < joints):
            raise ValueError("a helper bone is malformed")
    if body.leg_length <= 0 or any(sole.heel.shape != (3,) or sole.ball.shape != (3,) for sole in body.soles.values()):
        raise ValueError("the legs are malformed")
    if not all(map(_is_whole, pack.clips.values())):
        raise ValueError("a clip's curves do not fit its frames")


def _is_whole(clip: Clip) -> bool:
    bake = clip.baked
    treadmill = () if bake.treadmill is None else bake.treadmill
    tracks = [*bake.root.positions, bake.root.yaws, *bake.curves.values(), *treadmill]
    return clip.rate > 0 and len(bake.root.positions) == 3 and all(track.shape == (clip.frames,) for track in tracks)
