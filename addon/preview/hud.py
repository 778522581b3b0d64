"""What the preview draws flat on the viewport: state, aim gauges, foot slide, crosshair, ammunition and keys."""

import numpy as np

from ...runtime.maths import angles, vectors
from ...runtime.model.aim_grid import AimGrid
from ...runtime.model.clip import DISTANCE, GROUND_DISTANCE, REMAINING_TURN_YAW, Clip
from ...runtime.play.status import Status
from ..offline.aiming.measure import ON_TARGET
from .canvas import AMBER, BACKDROP, BLUE, FAINT, GREEN, GREY, RED, WHITE, Canvas, arc
from .controller import Controller
from .keys import ACTIONS, key_name
from .world_overlay import slide_colour

_CARD = 236  # its width
_GAP = 10
_LINE = 17
_TOP = 105  # leaves the viewport's own header and text alone
_CLIPS_LISTED = 3


def draw_hud(canvas: Canvas, controller: Controller, status: Status, keys: dict[str, str], aiming: bool) -> None:
    """`aiming` is whether the mouse turns the aim, and so is no cursor."""
    settings, x, y = controller.settings, canvas.left + _GAP, canvas.height - _TOP
    if aiming and settings.camera == "first_person" and controller.camera().scoped:
        _scope(canvas)
    if settings.show_state:
        y = _state_card(canvas, controller, status, x, y) - _GAP
    if settings.show_aim:
        y = _aim_card(canvas, controller, status, x, y) - _GAP
    if settings.show_steps and (slides := controller.footprints.recent_slides()):
        y = _slide_card(canvas, slides, x, y) - _GAP
    if settings.show_keys:
        _keys_card(canvas, keys, x, y)
    if aiming and settings.camera != "free" and controller.weapon:
        _crosshair(canvas, float(status.spread[0]))
    _weapon_card(canvas, controller, status)
    _banner(canvas, controller, aiming)


def miss(controller: Controller, status: Status) -> float | None:
    """Degrees between the barrel and where it should point."""
    if (barrel := controller.barrel()) is None:
        return None
    origin, along = barrel
    if controller.target is not None:
        return float(vectors.angle_between(along, controller.target - origin))
    view = angles.direction(status.aim_yaw[0] + status.recoil_yaw[0], status.aim_pitch[0] + status.recoil_pitch[0])
    return float(vectors.angle_between(along, view))


def _state_card(canvas: Canvas, controller: Controller, status: Status, x: float, top: float) -> float:
    height = 34 + _CLIPS_LISTED * _LINE + 62
    canvas.box(x, top - height, _CARD, height, BACKDROP)
    canvas.text(x + _GAP, top - 22, str(status.state[0]).replace("_", " ").title(), size=15)
    canvas.text(x + _CARD - _GAP, top - 22, f"{status.linked[0]}   {status.speed[0]:.1f} m/s", GREY, align=1)
    playing = controller.simulation.playing()
    for row, each in enumerate(playing[:_CLIPS_LISTED]):
        y = top - 44 - row * _LINE
        canvas.box(x + _GAP, y - 4, (_CARD - 2 * _GAP) * each.weight, _LINE - 2, (*BLUE[:3], 0.3))
        canvas.text(x + _GAP + 3, y, each.clip[-27:], size=11)
        canvas.text(x + _CARD - _GAP - 3, y, f"{each.weight:.0%}", GREY, 11, align=1)
    if playing and playing[0].clip in controller.pack.clips:
        _curve(canvas, controller.pack.clips[playing[0].clip], playing[0].time, x + _GAP, top - height + _GAP)
    return top - height


def _curve(canvas: Canvas, clip: Clip, time: float, x: float, y: float) -> None:
    width, height = _CARD - 2 * _GAP, 46
    name = next((name for name in (DISTANCE, GROUND_DISTANCE, REMAINING_TURN_YAW) if name in clip.baked.curves), None)
    if name is None or clip.frames < 2:
        return
    values = clip.baked.curves[name]
    points = np.stack(
        [np.linspace(0, width, len(values)), (values - values.min()) / max(np.ptp(values), 1e-6) * height]
    )
    canvas.line(points.T + np.array([x, y]), GREY)
    playhead = x + width * min(time / clip.duration, 1)
    canvas.line([(playhead, y), (playhead, y + height)], AMBER)
    canvas.text(x, y + height - 9, f"{name} {np.interp(time, clip.times, values):.2f}", GREY, 10)


def _aim_card(canvas: Canvas, controller: Controller, status: Status, x: float, top: float) -> float:
    height = 128
    canvas.box(x, top - height, _CARD, height, BACKDROP)
    canvas.text(x + _GAP, top - 20, f"Offset {status.yaw_offset[0]:+.0f}°", AMBER if status.turning[0] else WHITE)
    if (degrees := miss(controller, status)) is not None:
        recoiling = status.recoil_yaw[0] or status.recoil_pitch[0]  # so it is meant to be off
        kicking = recoiling and degrees > ON_TARGET
        label, colour = ("Kick", GREY) if kicking else ("Miss", GREEN if degrees <= ON_TARGET else RED)
        canvas.text(x + _CARD - _GAP, top - 20, f"{label} {degrees:.2f}°", colour, align=1)
    _dial(canvas, controller, float(status.yaw_offset[0]), (x + 58, top - 76))
    if (weighted := controller.simulation.aim_weights()) is not None:
        grid = controller.pack.grids[weighted[0]]
        _grid(canvas, grid, np.ravel(weighted[1]).tolist(), status, x + 130, top - height + 18)
    return top - height


def slide_labels(slides: list[float]) -> tuple[str, str]:
    return f"Slide {100 * slides[-1]:.1f} cm", f"Worst of {len(slides)}: {100 * max(slides):.1f} cm"


def _slide_card(canvas: Canvas, slides: list[float], x: float, top: float) -> float:
    height, (latest, worst) = 28, slide_labels(slides)
    canvas.box(x, top - height, _CARD, height, BACKDROP)
    canvas.text(x + _GAP, top - 18, latest, slide_colour(slides[-1]))
    canvas.text(x + _CARD - _GAP, top - 18, worst, slide_colour(max(slides)), 11, align=1)
    return top - height


def _dial(canvas: Canvas, controller: Controller, offset: float, centre: tuple[float, float]) -> None:
    """The legs point up. A turn starts at the red marks, and ends within the green."""
    turn, radius = controller.pack.turn, 40
    canvas.line(arc(centre, radius), FAINT)
    canvas.line(arc(centre, radius, -turn.stop_angle, turn.stop_angle), GREEN, 3)
    for side in (-turn.start_angle, turn.start_angle):
        canvas.line([arc(centre, reach, side, side)[0] for reach in (radius - 7, radius + 5)], RED, 2.5)
    canvas.line([centre, arc(centre, radius, offset, offset)[0]], WHITE, 2)


def _grid(canvas: Canvas, grid: AimGrid, weights: list[float], status: Status, x: float, y: float) -> None:
    def place(yaw: float, pitch: float) -> tuple[float, float]:
        across, up = (
            np.interp(*pair, [0.0, 1.0]) for pair in ((yaw, grid.yaws[[0, -1]]), (pitch, grid.pitches[[0, -1]]))
        )
        return x + 88 * float(across), y + 70 * float(up)

    for (yaw, pitch), weight in zip(grid.angles.T, weights, strict=True):
        canvas.disc(place(yaw, pitch), 2 + 8 * weight**0.5, BLUE if weight > 1e-3 else FAINT)
    canvas.line(arc(place(status.yaw_offset[0], status.aim_pitch[0]), 4), WHITE)


def _crosshair(canvas: Canvas, spread: float) -> None:
    opening = 3 + canvas.focal_length * np.tan(np.radians(min(spread, 45.0)))
    arms = [np.array(way) * reach for way in ((1, 0), (-1, 0), (0, 1), (0, -1)) for reach in (opening, opening + 9)]
    canvas.line(np.array(arms) + np.array([canvas.width, canvas.height]) / 2, WHITE, 2, separate=True)


def _scope(canvas: Canvas) -> None:
    """Darkens all but a circle."""
    centre = canvas.width / 2, canvas.height / 2
    inner, outer = (
        np.vstack([arc(centre, radius, start, start + 120) for start in (0, 120, 240)])
        for radius in (0.42 * min(canvas.width, canvas.height), canvas.width + canvas.height)
    )
    for at in range(len(inner) - 1):
        canvas.fill([inner[at], outer[at], outer[at + 1], inner[at + 1]], (0.0, 0.0, 0.0, 0.9))


def _weapon_card(canvas: Canvas, controller: Controller, status: Status) -> None:
    x = canvas.right - _GAP - 150
    canvas.box(x, _GAP, 150, 52, BACKDROP)
    weapon = controller.pack.weapons.get(controller.weapon)
    canvas.text(x + _GAP, _GAP + 30, weapon.name[:14] if weapon else "unarmed", size=14)
    canvas.text(x + _GAP, _GAP + 11, f"seed {controller.seed}", GREY, 11)
    if weapon:
        rounds = int(status.ammo[0])
        shown = "∞" if weapon.ammo.infinite else "…" if status.reloading[0] else str(rounds)
        canvas.text(x + 150 - _GAP, _GAP + 16, shown, WHITE if rounds else RED, 26, align=1)


def _keys_card(canvas: Canvas, keys: dict[str, str], x: float, room: float) -> None:
    """List as many keys as fit under the other cards."""
    moves = ("forward", "left", "back", "right")
    rows = [(" ".join(key_name(keys[action]) for action in moves), "Move")]
    rows += [(key_name(keys[action]), label) for action, (label, _) in ACTIONS.items() if action not in moves]
    line = 14
    rows = [*rows[: max(int(room - _GAP - 12) // line - 1, 0)], ("Esc", "Stop")]
    canvas.box(x, _GAP, _CARD, len(rows) * line + 12, BACKDROP)
    for row, (key, label) in enumerate(reversed(rows)):
        canvas.text(x + 90, _GAP + 9 + row * line, key, WHITE, 11, align=1)
        canvas.text(x + 102, _GAP + 9 + row * line, label, GREY, 11)


def _banner(canvas: Canvas, controller: Controller, aiming: bool) -> None:
    speed = controller.settings.speed
    kept = "what came before the fall" if controller.fell else "the first 10 minutes"
    parts = [
        "Paused" if controller.paused else f"Speed ×{speed:g}" if speed != 1 else "",
        "" if aiming else "Drag in the viewport to move the target",
        f"Only {kept} can be kept" if controller.tape.full else "",
    ]
    canvas.text((canvas.left + canvas.right) / 2, canvas.height - 75, "   ".join(filter(None, parts)), AMBER, 14, 0.5)
