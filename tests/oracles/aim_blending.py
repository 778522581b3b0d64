"""How engines blend an aim offset, one sample at a time and with matrices. Shares no code with the product."""

import math

import numpy as np


def matrix(quaternion):
    w, *axis = np.asarray(quaternion, float) / np.linalg.norm(quaternion)
    skew = np.cross(np.eye(3), axis)
    return np.eye(3) + 2 * w * skew + 2 * skew @ skew


def world(skeleton, pose, column=0):
    """A 4x4 matrix for each joint."""
    found = []
    for joint, parent in enumerate(skeleton.parents):
        local = np.eye(4)
        local[:3, :3], local[:3, 3] = matrix(pose.rotations[:, joint, column]), pose.positions[:, joint, column]
        found.append(local if parent < 0 else found[parent] @ local)
    return found


def ray(matrices, attachment):
    carrier = matrices[attachment.joint]
    return (carrier @ [*attachment.position, 1])[:3], carrier[:3, :3] @ matrix(attachment.rotation)[:, 1]


def direction(yaw, pitch):
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    return np.array([-math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), math.sin(pitch)])


def degrees_between(a, b):
    return math.degrees(math.atan2(np.linalg.norm(np.cross(a, b)), np.dot(a, b)))


def cell_weights(yaws, pitches, yaw, pitch, diagonal=None):
    """{pose: weight}: bilinear, or barycentric with the cell cut along its "rising" or "falling" diagonal."""
    column = min(max(sum(each <= yaw for each in yaws) - 1, 0), len(yaws) - 2)
    row = min(max(sum(each <= pitch for each in pitches) - 1, 0), len(pitches) - 2)
    u = min(max((yaw - yaws[column]) / (yaws[column + 1] - yaws[column]), 0), 1)
    v = min(max((pitch - pitches[row]) / (pitches[row + 1] - pitches[row]), 0), 1)
    if diagonal is None:
        corners = {(a, b): (u if a else 1 - u) * (v if b else 1 - v) for a in (0, 1) for b in (0, 1)}
    else:
        if diagonal == "rising":
            triangle = [(0, 0), (1, 1), (1, 0) if u > v else (0, 1)]
        else:
            triangle = [(0, 1), (1, 0), (1, 1) if u + v > 1 else (0, 0)]
        shares = np.linalg.solve([*np.transpose(triangle), [1, 1, 1]], [u, v, 1])
        corners = dict(zip(triangle, shares, strict=True))
    return {(row + b) * len(yaws) + column + a: share for (a, b), share in corners.items()}


def local_blend(rotations, weights):
    """Each joint's weighted sum of local rotations `(4, J, poses)`, on the side of the first."""
    first = rotations[:, :, next(iter(weights))]
    total = sum(
        share * rotations[:, :, pose] * np.sign((rotations[:, :, pose] * first).sum(axis=0))
        for pose, share in weights.items()
    )
    return total / np.linalg.norm(total, axis=0)
