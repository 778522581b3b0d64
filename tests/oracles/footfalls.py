"""Measures steps from bare point tracks, frame by frame, with nothing from the product."""

import math

BAND = 0.012  # metres above the floor within which a point is down


def slides(points):
    """The slide of each step. `points` holds a list of (x, y, z) a frame for each point of one sole."""
    steps, total, stepping = [], 0.0, False
    for frame in range(1, len(points[0])):
        down = [track for track in points if max(track[frame - 1][2], track[frame][2]) < BAND]
        if down:
            total += min(math.dist(track[frame - 1][:2], track[frame][:2]) for track in down)
        elif stepping:
            steps.append(total)
            total = 0.0
        stepping = bool(down)
    return [*steps, total] if stepping else steps


def sink(points):
    return max(0.0, -min(point[2] for track in points for point in track))


def lifts(points):
    """How high the lowest point gets in each whole swing."""
    found, highest, landed = [], 0.0, False
    for frame in zip(*points, strict=True):
        height = min(point[2] for point in frame)
        if height < 0.003:
            if landed and highest > 0.003:
                found.append(highest)
            highest, landed = 0.0, True
        highest = max(highest, height)
    return found
