"""What the bridge's tests share: opening a rig, and measuring a pose against Blender's own evaluation."""

import bpy
import numpy as np

from aimstride.addon.bridge.actions.curves import clip_range
from aimstride.addon.bridge.reading.clips import ClipReader, read_clip
from aimstride.addon.bridge.rig.rig import open_rig
from aimstride.addon.bridge.writing.verify import mismatch
from aimstride.addon.offline.mapping.settings import RigSettings
from aimstride.addon.offline.maths.rotations import from_rotation_vector, to_matrix
from aimstride.runtime.maths import quaternions
from aimstride.runtime.posing.kinematics import to_model
from tests.blender import rigs


def opened(armature, **settings):
    bpy.context.view_layer.update()
    return open_rig(armature, RigSettings(**settings))


def path_of(rig, action, bone="pelvis"):
    """(3, F), in character space."""
    skeleton = rig.body.skeleton
    return to_model(skeleton, read_clip(rig, action).pose).positions[:, skeleton.index(bone)]


def errors(rig, pose, frames, bones=None):
    """The worst millimetres and degrees between a pose and the user's scene as it plays now. A None frame is now."""
    skeleton = rig.body.skeleton
    model = to_model(skeleton, rig.placement.to_scene(pose))
    millimetres = degrees = 0.0
    for column, frame in enumerate(frames):
        world = rigs.world_matrices(rig.object, frame)
        for name in bones or skeleton.names[1:]:
            joint, matrix = skeleton.index(name), np.array(world[name])
            gap = np.linalg.norm(model.positions[:, joint, column] - matrix[:3, 3])
            millimetres = max(millimetres, 1000 * gap * rig.placement.metres_per_unit)
            axes = to_matrix(model.rotations[:, joint, column].astype(float))
            y, z = (
                matrix[:3, 1],
                matrix[:3, 2] - matrix[:3, 1] * (matrix[:3, 2] @ axes[:, 1]) / np.linalg.norm(matrix[:3, 1]),
            )
            for ours, theirs in ((axes[:, 1], y), (axes[:, 2], z)):
                degrees = max(degrees, np.degrees(np.arctan2(np.linalg.norm(np.cross(ours, theirs)), ours @ theirs)))
    return millimetres, degrees


def jostled(rig, frames=4, seed=0, degrees=12.0):
    """Lopsided poses: every mapped joint turned a little, elbows and knees bent their own way, the hips moved."""
    random, body = np.random.default_rng(seed), rig.body
    pose, rest = body.skeleton.rest.repeated(frames), to_model(body.skeleton, body.skeleton.rest)
    limbs = [limb for side in ("left", "right") for limb in (body.humanoid.arm(side), body.humanoid.leg(side)) if limb]
    turns = {
        joint: random.normal(size=(3, frames)) * degrees
        for joint in (*body.humanoid.joints.values(), *body.humanoid.spine)
    }
    for limb in limbs:
        top, middle, end = (rest.positions[:, joint, 0] for joint in (limb.upper, limb.lower, limb.end))
        hinge = quaternions.rotate(
            quaternions.inverse(rest.rotations[:, limb.lower, 0]), np.cross(middle - top, end - middle)
        )
        turns[limb.lower] = np.outer(hinge / np.linalg.norm(hinge), random.uniform(5, 100, frames))
    for joint, turn in turns.items():
        pose.rotations[:, joint] = quaternions.multiply(pose.rotations[:, joint], from_rotation_vector(turn))
    pose.positions[:, body.humanoid.joints["hips"]] += random.normal(size=(3, frames)) * 0.1
    return pose


def data_counts():
    kinds = ("objects", "armatures", "meshes", "materials", "images", "scenes", "collections", "libraries")
    return {kind: len(getattr(bpy.data, kind)) for kind in kinds}


def verify_clip(rig, clip, action):
    """Has Blender evaluate every frame of the action that the clip was written to."""
    frames = clip_range(action, rig.object)[0] + np.arange(clip.frames) * (rig.rate / clip.rate)
    with ClipReader(rig, evaluate=True) as reader:
        return mismatch(rig, clip.pose, reader.poses(action, frames))
