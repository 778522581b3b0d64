"""The design's measure of foot slide, in plain loops, from nothing but points in the world."""

from itertools import groupby, pairwise
from math import hypot

PLANTED = 0.012


def step_slides(tracks, floors):
    """Metres of slide in each step of one foot.

    `tracks` are heel, ankle and ball, each a list of (x, y, z), and `floors` their planted heights. Only points that
    are down may count as the stillest, which is the stricter way to read the rule.
    """
    down = [[point[2] <= floor + PLANTED for point in track] for track, floor in zip(tracks, floors, strict=True)]
    slides = []
    for planted, run in groupby(range(len(tracks[0])), key=lambda frame: any(each[frame] for each in down)):
        inner = list(run)[1:-1]
        if planted and len(inner) > 1:
            slides.append(sum(_stillest(tracks, down, *frames) for frames in pairwise(inner)))
    return slides


def _stillest(tracks, down, before, after):
    return min(
        hypot(track[after][0] - track[before][0], track[after][1] - track[before][1])
        for track, low in zip(tracks, down, strict=True)
        if low[before] or low[after]
    )
