"""What the preview draws into the scene: the barrel's ray, the target, footprints, the predicted stop, impacts."""

import numpy as np

from ...runtime.maths import angles
from ...runtime.maths.arrays import Floats
from ...runtime.play.status import Status
from .canvas import AMBER, BLUE, GREEN, RED, WHITE, Canvas, Colour, arc
from .controller import Controller
from .footprints import Footprint

_RAY_METRES = 30.0
_SOLE = np.array([[-0.15, -0.1, 0.9, 1.3, 1.3, 0.9, -0.1], [0.0, 0.15, 0.24, 0.1, -0.1, -0.24, -0.15]])


def slide_colour(metres: float) -> Colour:
    return GREEN if metres <= 0.01 else AMBER if metres <= 0.03 else RED


def draw_world(canvas: Canvas, controller: Controller, status: Status) -> None:
    settings = controller.settings
    if settings.show_steps:
        for footprint in controller.footprints.prints:
            _footprint(canvas, footprint)
        if status.predicting[0]:
            _ring(canvas, status.predicted[:, 0], 0.25 * controller.pack.body.leg_length, str(status.state[0]))
    muzzle = controller.simulation.muzzle()
    if settings.show_aim and muzzle is not None and controller.weapon:
        origin, along = muzzle[0][:, 0], muzzle[1][:, 0]
        metres = _RAY_METRES if controller.target is None else float(np.linalg.norm(controller.target - origin))
        canvas.segment(origin, origin + along * metres, (*RED[:3], 0.75))
    if settings.show_impacts and controller.impacts:
        _impacts(canvas, controller)
    if controller.target is not None:
        _target(canvas, controller.target)


def _footprint(canvas: Canvas, footprint: Footprint) -> None:
    along = footprint.ball - footprint.heel
    outline = footprint.heel[:, None] + np.outer(along, _SOLE[0]) + np.outer(np.cross(along, angles.UP), _SOLE[1])
    pixels, in_front = canvas.project(outline)
    if in_front.all():
        canvas.fill(pixels, (*slide_colour(footprint.slide)[:3], 0.45))


def _ring(canvas: Canvas, centre: Floats, radius: float, label: str) -> None:
    ring = np.pad(arc(centre[:2], radius), ((0, 0), (0, 1))).T
    pixels, in_front = canvas.project(ring)
    if in_front.all():
        canvas.line(pixels, BLUE, 2)
        canvas.text(pixels[:, 0].max() + 5, pixels[:, 1].mean(), label, BLUE)


def _impacts(canvas: Canvas, controller: Controller) -> None:
    """Only the latest spray is numbered."""
    impacts = list(controller.impacts)
    pixels, in_front = canvas.project(np.stack([impact.point for impact in impacts], axis=1))
    latest = max((n for n in range(1, len(impacts)) if impacts[n].number <= impacts[n - 1].number), default=0)
    for index in np.flatnonzero(in_front).tolist():
        canvas.disc(pixels[index], 2.5, AMBER if index >= latest else (*AMBER[:3], 0.35))
        if index >= latest:
            canvas.text(pixels[index, 0] + 4, pixels[index, 1] + 2, str(impacts[index].number), WHITE, 10)


def _target(canvas: Canvas, target: Floats) -> None:
    canvas.segment(target, target * [1, 1, 0], (*AMBER[:3], 0.4), 1)
    pixels, in_front = canvas.project(target[:, None])
    if in_front[0]:
        canvas.line(arc(pixels[0], 13), AMBER, 2.5)
        canvas.disc(pixels[0], 3, AMBER)
