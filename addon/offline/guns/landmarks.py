"""Finds a gun's other points, once its handle is known.

Each takes `(3, N)` points on a gun of real size, in metres, in the gun's frame with the grip at the origin.
"""

import numpy as np

from ....runtime.maths.arrays import Floats, Ints, spans

_CELL = 0.005
_STOCK_BEHIND = 0.15  # a gun that reaches this far behind its grip has a stock
_SUPPORT_AHEAD = 0.28
_EYEPIECE = (-0.1, 0.16)  # how far ahead of the grip a rear sight can be
_HAND = 0.04  # half its width
_HANDGUARD_DEPTH = 0.06  # under the bore; what hangs lower is a magazine or a foregrip


def find_muzzle(points: Floats, trigger: Floats) -> Floats:
    """The top tube at the front end. A front sight is too narrow to be one."""
    high = points[:, points[2] > min(trigger[2], np.median(points[2]))]
    end = high[:, high[1] > high[1].max() - 0.02 * np.ptp(points[1])]
    rows, low = _cells(end[2], 0.002)
    widths = _greatest(rows, end[0]) + _greatest(rows, -end[0])
    first, last = spans(widths > min(0.5 * widths.max(), 0.012))[-1] if widths.max() > 0 else (0, len(widths) - 1)
    last += 1
    first = max(first, last - int(1.2 * widths[first:last].max() / 0.002) - 1)
    tube = end[:, (rows >= first) & (rows < last)]
    return np.array([(tube[0].min() + tube[0].max()) / 2, tube[1].max(), low + 0.002 * (first + last) / 2])


def find_stock(points: Floats) -> Floats | None:
    back = points[1].min()
    if back > -_STOCK_BEHIND:
        return None
    butt = points[2, points[1] < back + 0.03]
    return np.array([0.0, back, (butt.min() + butt.max()) / 2])


def find_support(points: Floats, trigger: Floats, muzzle: Floats) -> Floats:
    """Where a hand fits under the barrel, clear of the magazine, and on the handguard rather than the bare barrel."""
    ahead, bottom = _underside(points)
    depth = muzzle[2] - bottom
    reach = round(_HAND / _CELL)
    under_hand = np.lib.stride_tricks.sliding_window_view(np.pad(depth, reach), 2 * reach + 1)
    costs = (
        abs(ahead - _SUPPORT_AHEAD)
        + 2 * np.maximum(under_hand.max(axis=1) - _HANDGUARD_DEPTH, 0)
        + 8 * np.maximum(0.022 - under_hand.min(axis=1), 0)
        + 5 * np.maximum(trigger[1] + 2 * _HAND - ahead, 0)
        + 5 * np.maximum(ahead - (muzzle[1] - 0.09), 0)
    )
    best = np.argmin(costs)
    return np.array([0.0, ahead[best], bottom[best] + np.clip(depth[best] / 2 + 0.005, 0.01, 0.025)])


def find_magazine(points: Floats, trigger: Floats, support: Floats, grip_axis: Floats) -> Floats:
    """On a long gun: what hangs lowest beside the handle, ahead of it or behind. With none, under the receiver."""
    ahead, bottom = _underside(points)
    reach = round(0.12 / _CELL)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(bottom, reach, mode="edge"), 2 * reach + 1)
    hang = np.minimum(around[:, :reach].max(axis=1), around[:, reach:].max(axis=1)) - bottom
    before = (ahead > trigger[1] + 0.04) & (ahead < max(support[1], trigger[1] + 0.12))
    bullpup = (ahead < -0.09) & (ahead > ahead[0] + 0.05) & (grip_axis[2] > 0.8)
    hang = np.where(before, hang, np.where(bullpup, hang - 0.03, 0))
    if hang.max() < 0.015:
        port = np.argmin(abs(ahead - trigger[1] - 0.08))
        return np.array([0.0, ahead[port], bottom[port]])
    best = np.argmax(hang)
    height = bottom[best] + min(hang[best] / 2, _HAND)
    held = points[1, (abs(points[2] - height) < 2 * _CELL) & (abs(points[1] - ahead[best]) < 0.07)]
    return np.array([0.0, np.median(held) if held.size else ahead[best], height])


def find_heel(points: Floats, grip_axis: Floats) -> Floats:
    """The handle's lower end, where a pistol's magazine goes in."""
    along = grip_axis @ points
    inside = np.linalg.norm(points - np.outer(grip_axis, along), axis=0) < 0.03
    return grip_axis * along[inside].min(initial=0.0)


def find_sight(points: Floats, muzzle: Floats) -> Floats:
    """Through a ring or a window, else along a scope, else over the top of the gun."""
    upper = points[:, points[2] > muzzle[2]]
    middle = upper[:, (abs(upper[0] - muzzle[0]) < 0.012) & (upper[1] > _EYEPIECE[0])]
    rear = middle[:, middle[1] < _EYEPIECE[1]]
    if not rear.size:
        return np.array([muzzle[0], 0.0, points[2].max()])
    height = _window(upper, muzzle) or _scope(points[:, points[2] > muzzle[2] - 0.03], muzzle) or float(middle[2].max())
    return np.array([muzzle[0], rear[1, rear[2] > min(height, rear[2].max()) - 0.004].min(), height])


def _window(upper: Floats, muzzle: Floats) -> float | None:
    """The height of an opening that can be seen through from behind: its middle, or the tip of a post in it."""
    heights = np.sort(upper[2, abs(upper[0] - muzzle[0]) < 0.0015])
    gaps = np.flatnonzero((np.diff(heights) > 0.006) & (heights[:-1] > muzzle[2] + 0.015))
    if not gaps.size:
        return None
    low, high = heights[gaps[-1] : gaps[-1] + 2]
    beside_post = (abs(abs(upper[0] - muzzle[0]) - 0.006) < 0.002) & (abs(upper[2] - low + 0.002) < 0.002)
    return float((low + high) / 2 if beside_post.any() else low)


def _scope(upper: Floats, muzzle: Floats) -> float | None:
    """The height of a tube that stands clear above the gun for most of a hand's length."""
    columns, _ = _cells(upper[1], 2 * _CELL)
    tops = _greatest(columns, upper[2])
    centres = []
    for column in np.flatnonzero(tops > max(tops.max() - 0.04, muzzle[2] + 0.025)):
        heights = np.sort(upper[2, columns == column])
        gaps = np.flatnonzero(np.diff(heights) > 0.003)
        if gaps.size and 0.018 < tops[column] - (floor := heights[gaps[-1] + 1]) < 0.075:
            centres.append((tops[column] + floor) / 2)
    return float(np.median(centres)) if len(centres) >= 6 else None


def _underside(points: Floats) -> tuple[Floats, Floats]:
    """Places along the gun, and the height of its lowest point at each."""
    columns, back = _cells(points[1], _CELL)
    bottom = -_greatest(columns, -points[2])
    ahead, filled = back + (np.arange(len(bottom)) + 0.5) * _CELL, np.isfinite(bottom)
    return ahead, np.interp(ahead, ahead[filled], bottom[filled])


def _cells(values: Floats, size: float) -> tuple[Ints, float]:
    return ((values - values.min()) / size).astype(int), float(values.min())


def _greatest(cells: Ints, values: Floats) -> Floats:
    greatest = np.full(cells.max() + 1, -np.inf)
    np.maximum.at(greatest, cells, values)
    return greatest
