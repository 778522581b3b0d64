"""A picture of a grid's error over its whole range, for each way that engines blend."""

from html import escape
from itertools import pairwise

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.skeleton import Skeleton
from ..aiming.error_map import ENGINE_BLENDS, ENGINE_LABELS, ErrorMap, engine_errors
from ..aiming.settings import Engine
from ..wording import printable

# Upper bounds in degrees. They are the same in every picture, so that two grids can be compared by eye.
BANDS = (0.1, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
COLOURS = ("#fffdf2", "#fdf0c4", "#fbd98c", "#f7b45e", "#ee8445", "#d5503a", "#a02640", "#54123f")
PLOT, LEFT, TOP = 250, 58, 92  # pixels
PITCH_X, PITCH_Y = 330, 340  # from one map to the next
WIDTH, HEIGHT = 2 * PITCH_X + 20, 2 * PITCH_Y + 110


def aim_map_svg(skeleton: Skeleton, grid: AimGrid, title: str) -> str:
    """One `<svg>` element with no ids or scripts, so it can also stand inside a page."""
    heading = f"{printable(title[:60])}: barrel error of a {len(grid.yaws)}×{len(grid.pitches)} grid"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}" '
        'role="img" font-family="sans-serif" font-size="12" fill="#222">',
        f'<title>{escape(heading)}</title><rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        _text(LEFT, 28, heading, 'font-size="16" font-weight="bold"'),
    ]
    for place, (engine, errors) in enumerate(engine_errors(skeleton, grid).items()):
        x, y = LEFT + place % 2 * PITCH_X, TOP + place // 2 * PITCH_Y
        parts += [f'<g transform="translate({x} {y})">', *_one_map(grid, engine, errors), "</g>"]
    return "\n".join([*parts, *_legend(), "</svg>\n"])


def _one_map(grid: AimGrid, engine: Engine, errors: ErrorMap) -> list[str]:
    blending, space = ENGINE_BLENDS[engine]
    parts = [
        _text(0, -28, ENGINE_LABELS[engine], 'font-weight="bold" font-size="13"'),
        _text(0, -11, f"{blending}, {space}: worst {errors.worst:.1f}°, mean {errors.mean:.1f}°"),
        *_cells(errors),
        f'<rect width="{PLOT}" height="{PLOT}" fill="none" stroke="#999"/>',
    ]
    xs, ys = _pixels(grid.yaws, grid.yaws), PLOT - _pixels(grid.pitches, grid.pitches)
    dots = "".join(f"M{x:.1f} {y:.1f}h0" for x in xs for y in ys)
    parts.append(
        f'<path d="{dots}" stroke="#1c4f8f" stroke-width="{6 if len(grid) < 99 else 3}" stroke-linecap="round"/>'
    )
    parts += [_text(xs[at], PLOT + 17, f"{grid.yaws[at]:.0f}°", 'text-anchor="middle"') for at in _labelled(grid.yaws)]
    parts += [_text(-7, ys[at] + 4, f"{grid.pitches[at]:.0f}°", 'text-anchor="end"') for at in _labelled(grid.pitches)]
    parts.append(_text(PLOT / 2, PLOT + 32, "yaw", 'text-anchor="middle" fill="#666"'))
    return [*parts, _text(-PLOT / 2, -42, "pitch", 'text-anchor="middle" fill="#666" transform="rotate(-90)"')]


def _cells(errors: ErrorMap) -> list[str]:
    """A path for each band, made of its runs along each row."""
    xs, ys = _edges(errors.yaws), PLOT - _edges(errors.pitches)
    runs: dict[int, list[str]] = {}
    for row, bands in enumerate(np.searchsorted(BANDS, errors.errors)):
        starts = [0, *(np.flatnonzero(np.diff(bands)) + 1), len(bands)]
        for first, end in pairwise(starts):
            box = f"M{xs[first]:.1f} {ys[row]:.1f}H{xs[end]:.1f}V{ys[row + 1]:.1f}H{xs[first]:.1f}z"
            runs.setdefault(int(bands[first]), []).append(box)
    return [
        f'<path fill="{COLOURS[band]}" shape-rendering="crispEdges" d="{"".join(boxes)}"/>'
        for band, boxes in sorted(runs.items())
    ]


def _legend() -> list[str]:
    top, step = HEIGHT - 52, 44
    parts = [_text(LEFT + step * len(COLOURS) + 14, top + 11, "Dots are the grid's poses.")]
    for band, colour in enumerate(COLOURS):
        parts.append(
            f'<rect x="{LEFT + band * step}" y="{top}" width="{step}" height="14" fill="{colour}" stroke="#999"/>'
        )
    for band, bound in enumerate(BANDS, 1):
        parts.append(_text(LEFT + band * step, top + 29, f"{bound:g}°", 'text-anchor="middle"'))
    return parts


def _pixels(angles: Floats, axis: Floats) -> Floats:
    return (angles - axis[0]) / (axis[-1] - axis[0]) * PLOT if len(axis) > 1 else np.full(len(angles), PLOT / 2)


def _edges(samples: Floats) -> Floats:
    return np.array([0, *_pixels((samples[1:] + samples[:-1]) / 2, samples), PLOT])


def _labelled(axis: Floats) -> list[int]:
    return list(range(len(axis))) if len(axis) <= 7 else [0, len(axis) // 2, len(axis) - 1]


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'
