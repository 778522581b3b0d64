"""The picture of a spray."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ....runtime.maths.arrays import Floats, spans
from ....runtime.weapons.settings import Weapon
from ..weapon_editing.firing_range import HEAD_DIAMETER, TORSO_SIZE, Drill, Score, Spray, fire_spray, rate_of
from ..wording import counted, printable

_WIDTH, _HEIGHT = 960, 640
_PLOT = (56, 24, 560, 572)  # left, top, width, height
_SIDE, _SIDE_END = 648, 936
_PAPER, _PANEL, _GRID, _FIGURE = "#14181f", "#1b212b", "#2a3240", "#303a4a"
_INK, _FAINT, _SHOT, _CLOUD, _CAMERA, _RETURN = "#eef2f7", "#93a0b4", "#ffd166", "#f2703f", "#4cc9f0", "#9be7a8"
_MOST_NUMBERS = 100
_MOST_DOTS = 5_000
_TARGET_DISTANCE = 10.0


@dataclass(frozen=True, slots=True)
class _View:
    """Degrees to pixels, at one scale both ways."""

    centre: Floats
    scale: float

    def place(self, angles: Floats) -> Floats:
        left, top, width, height = _PLOT
        yaw, pitch = angles[0] - self.centre[0], angles[1] - self.centre[1]
        return np.array([left + width / 2 + yaw * self.scale, top + height / 2 - pitch * self.scale])


def pattern_svg(weapon: Weapon, drill: Drill, cloud: Floats, scores: Sequence[Score]) -> str:
    # Its own sampling, so that the imagined game's frame rate does not change the picture.
    spray = fire_spray(weapon, drill, min(240.0, 1500.0 / max(drill.hold, weapon.fire.burst / weapon.fire.rate)))
    shots = np.array([spray.shots.yaw, spray.shots.pitch])
    view = _fit(np.concatenate([cloud.reshape(2, -1), shots, spray.camera[:2]], axis=1))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" role="img" '
        f'height="{_HEIGHT}" font-family="Inter, Segoe UI, Helvetica, Arial, sans-serif" font-size="12" fill="{_INK}">',
        f"<title>Spray pattern of {escape(printable(weapon.name))}</title>",
        _box(0, 0, _WIDTH, _HEIGHT, _PAPER, 10),
        _box(*_PLOT, _PANEL, 4),
        *_target(view),
        *_grid(view),
        *_cloud(view, cloud),
        *_camera_path(view, spray),
        *_numbered(view.place(shots), weapon.fire.pellets),
        *_heading(spray),
        *_legend(drill),
        *_score_table(scores),
        *_timeline(spray),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _fit(angles: Floats) -> _View:
    """The view that holds every shot and the whole target figure."""
    low, high = np.minimum(angles.min(axis=1), [-1.4, -1.8]), np.maximum(angles.max(axis=1), [1.4, 3.1])
    return _View((low + high) / 2, float(min((np.array(_PLOT[2:]) - 56) / (high - low))))


def _grid(view: _View) -> list[str]:
    left, top, width, height = _PLOT
    step = next((step for step in (0.5, 1, 2, 5, 10, 20) if step * view.scale >= 40), 45)
    values = np.arange(-math.ceil(360 / step), math.ceil(360 / step) + 1) * step
    parts = []
    for value, x, y in zip(values, *view.place(np.array([values, values])), strict=True):
        colour, label = _GRID if value else "#4a566a", f"{value:g}°".replace("-", "−")
        if left < x < left + width:
            parts += [
                _line([[x, x], [top, top + height]], colour),
                _text(x, top + height + 16, label, _FAINT, "middle"),
            ]
        if top < y < top + height:
            parts += [_line([[left, left + width], [y, y]], colour), _text(left - 8, y + 4, label, _FAINT, "end")]
    return [
        *parts,
        _text(left + width, top + height + 33, "yaw, to the right", _FAINT, "end"),
        _text(left + 8, top + 17, "pitch", _FAINT),
    ]


def _target(view: _View) -> list[str]:
    """For scale: a figure, aimed at in the middle of the torso."""
    metre = math.degrees(1 / _TARGET_DISTANCE) * view.scale
    x, y = view.place(np.zeros(2))
    width, height, head = TORSO_SIZE[0] * metre, TORSO_SIZE[1] * metre, HEAD_DIAMETER / 2 * metre
    return [
        _box(x - width / 2, y - height / 2, width, height, _FIGURE, width / 5),
        _dot(x, y - height / 2 - head * 1.1, head, _FIGURE),
    ]


def _cloud(view: _View, cloud: Floats) -> list[str]:
    """A path of round dots for each seed, so that opacity builds up where seeds agree."""
    kept = cloud[:, : max(1, _MOST_DOTS // cloud.shape[2]), :_MOST_DOTS]
    paths = ("".join(f"M{x:.0f} {y:.0f}h.1" for x, y in seed) for seed in view.place(kept).transpose(1, 2, 0))
    return [
        f'<g stroke="{_CLOUD}" stroke-opacity=".2" stroke-width="4.5" stroke-linecap="round" fill="none">',
        *(f'<path d="{path}"/>' for path in paths),
        "</g>",
    ]


def _camera_path(view: _View, spray: Spray) -> list[str]:
    points = view.place(spray.camera)
    firing = spray.firing > 0
    firing[0] = True
    back = [_line(points[:, max(a - 1, 0) : b + 1], _RETURN, 1.8, dashed=True) for a, b in spans(~firing)]
    return [*(_line(points[:, max(a - 1, 0) : b + 1], _CAMERA, 1.8) for a, b in spans(firing)), *back]


def _numbered(points: Floats, pellets: int) -> list[str]:
    """Each pellet's shot number goes to the nearest spot around it that is clear of the others."""
    points = points[:, :_MOST_DOTS]
    turns = np.radians([0, 180, 45, 135, -45, -135, 90, -90])
    spots = np.concatenate([radius * np.array([np.cos(turns), -np.sin(turns)]) for radius in (14, 24, 36)], axis=1)
    taken, leaders, labels = points, [], []
    for number, point in enumerate(points.T[:_MOST_NUMBERS]):
        options = point[:, None] + spots
        room = np.hypot(*(options[:, :, None] - taken[:, None])).min(axis=1)
        spot = options[:, np.argmax(np.minimum(room, 13.9))]
        taken = np.column_stack([taken, spot, spot + np.array([4, 0]), spot - np.array([4, 0])])
        if (distance := np.hypot(*(spot - point))) > 15:
            leaders.append(_line(np.column_stack([point, spot + (point - spot) * 8 / distance]), _FAINT))
        labels.append(_text(spot[0], spot[1] + 4, str(number // pellets + 1), _INK, "middle"))
    return [
        *leaders,
        f'<g stroke="{_PAPER}" stroke-width="1.5">',
        *(_dot(x, y, 4.8, _SHOT) for x, y in points.T),
        '</g><g font-weight="700">',
        *labels,
        "</g>",
    ]


def _heading(spray: Spray) -> list[str]:
    weapon, drill, shots = spray.weapon, spray.drill, spray.shots.count
    flags = {"ADS": drill.ads, "crouched": drill.crouch, "in the air": drill.air, "moving": drill.pace > 0}
    stance = ", ".join(name for name, chosen in flags.items() if chosen) or "standing"
    pellets = f", {weapon.fire.pellets} pellets each" * (weapon.fire.pellets > 1)
    name = weapon.name if len(weapon.name) <= 20 else f"{weapon.name[:19]}…"
    return [
        f'<text x="{_SIDE}" y="48" font-size="24" font-weight="700">{escape(printable(name))}</text>',
        _text(
            _SIDE, 72, f"{weapon.fire.mode.capitalize()}, {rate_of(weapon, drill):g} shots a second{pellets}", _FAINT
        ),
        _text(_SIDE, 90, f"{counted(shots, 'shot')} in {drill.hold:g} s, {stance}", _FAINT),
    ]


def _legend(drill: Drill) -> list[str]:
    x, rows = _SIDE + 11, [124 + 22 * row for row in range(5)]
    labels = (
        f"Shots, with seed {drill.seed}",
        "The same spray with many seeds",
        "The camera's path",
        "Its way back",
        f"A head and a torso at {_TARGET_DISTANCE:g} m",
    )
    return [
        _dot(x, rows[0], 4.5, _SHOT),
        *(_dot(x + dx, rows[1] + dy, 2.2, _CLOUD) for dx, dy in ((-6, 2), (0, -3), (2, 3), (7, -1))),
        _line([[x - 11, x + 11], [rows[2]] * 2], _CAMERA, 1.8),
        _line([[x - 11, x + 11], [rows[3]] * 2], _RETURN, 1.8, dashed=True),
        _box(x - 6, rows[4] - 7, 12, 14, _FIGURE, 3),
        *(_text(x + 22, y + 4, label) for y, label in zip(rows, labels, strict=True)),
    ]


def _score_table(scores: Sequence[Score]) -> list[str]:
    rows = [
        ("", [f"{score.distance:g} m" for score in scores]),
        ("Group size", [f"{score.group:.2f} m" for score in scores]),
        ("Head", [f"{score.head:.0%}" for score in scores]),
        ("Torso", [f"{score.torso:.0%}" for score in scores]),
        ("Head, controlled", [f"{score.controlled_head:.0%}" for score in scores]),
        ("Torso, controlled", [f"{score.controlled_torso:.0%}" for score in scores]),
    ]
    parts = []
    for row, (label, cells) in enumerate(rows):
        y = 258 + 24 * row
        parts += [_text(_SIDE, y, label, _FAINT), _line([[_SIDE, _SIDE_END], [y + 8, y + 8]], _GRID)]
        for column, cell in enumerate(reversed(cells)):
            parts.append(_text(_SIDE_END - 60 * column, y, cell, _INK if row else _FAINT, "end"))
    return [*parts, _text(_SIDE, 406, "Controlled: pulling against the average path", _FAINT)]


def _timeline(spray: Spray) -> list[str]:
    top, height, end = 456, 140, spray.times[-1]
    low, high = min(spray.camera[:2].min(), -0.1), max(spray.camera[:2].max(), 0.1)
    xs = _SIDE + 8 + spray.times / end * (_SIDE_END - _SIDE - 16)
    yaw, pitch, zero = top + 12 + (high - np.array([*spray.camera[:2], xs * 0])) / (high - low) * (height - 32)
    ticks = np.interp(np.unique(spray.shots.time)[:_MOST_NUMBERS], spray.times, xs)
    return [
        _text(_SIDE, top - 10, "The camera over time", _FAINT),
        _text(_SIDE_END - 36, top - 10, "pitch", _CAMERA, "end"),
        _text(_SIDE_END, top - 10, "yaw", "#c9a7ff", "end"),
        _box(_SIDE, top, _SIDE_END - _SIDE, height, _PANEL, 4),
        _line([xs[[0, -1]], zero[:2]], "#4a566a"),
        *(_line([[x, x], [top + height - 10, top + height - 4]], _SHOT, 1.5) for x in ticks),
        _line([xs, yaw], "#c9a7ff", 1.5),
        _line([xs, pitch], _CAMERA, 1.5),
        _text(_SIDE, top + height + 16, "0 s", _FAINT),
        _text(_SIDE_END, top + height + 16, f"{end:.1f} s", _FAINT, "end"),
    ]


def _line(
    points: Floats | Sequence[Sequence[float] | Floats], colour: str, width: float = 1, dashed: bool = False
) -> str:
    listed = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(points[0], points[1], strict=True))
    style = f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"'
    dashes = ' stroke-dasharray="6 4"' if dashed else ""
    return f'<polyline points="{listed}" {style}{dashes}/>'


def _box(x: float, y: float, width: float, height: float, colour: str, corner: float) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{corner:.1f}" fill="{colour}"/>'
    )


def _dot(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{colour}"/>'


def _text(x: float, y: float, text: str, colour: str = _INK, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}" text-anchor="{anchor}">{escape(printable(text))}</text>'
