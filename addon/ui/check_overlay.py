"""Draws the checked root path and footprints of the rig's current clip in the viewport."""

from typing import Any

import bpy
import gpu
import numpy as np

from ...runtime.maths.angles import turned
from ...runtime.maths.arrays import Floats
from ..bridge.actions.curves import assigned
from ..offline.bake.slide import Step
from ..offline.check.findings import ClipSummary
from ..operators.base import active_armature
from ..operators.check import Last, check_state
from ..preview import running
from ..preview.canvas import AMBER, BLUE, RED, WHITE, Canvas

# A sole that points along -Y, in leg lengths.
_SOLE = np.array(
    [[-0.03, 0.03, 0.052, 0.048, 0.02, -0.02, -0.048, -0.052], [0.13, 0.13, -0.04, -0.11, -0.16, -0.16, -0.11, -0.04]]
)
_MOST_STEPS = 60  # nearest in time, so that a long take stays quick to draw


def _draw() -> None:
    context: Any = bpy.context
    if Last.checked is None or running.current is not None or not context.space_data.overlay.show_overlays:
        return
    armature = active_armature(context)
    checked = Last.of(armature)
    action = armature and assigned(armature)
    if checked is None or action is None or not check_state(context).show_footprints:
        return
    clip = next((each for each in checked.audit.clips if each.name == action.name), None)
    if clip is not None and (clip.steps or clip.speed > 0):
        frame = context.scene.frame_current_final - clip.first_frame
        _draw_clip(Canvas(context, checked.placement), clip, frame, checked.audit.leg_length)
        gpu.state.blend_set("NONE")


def _draw_clip(canvas: Canvas, clip: ClipSummary, frame: float, leg_length: float) -> None:
    """The ground of an in-place clip rolls by under the character, so a planted foot should stay on its print."""

    def now(series: tuple[tuple[float, ...], ...]) -> Floats:
        return np.array([[np.interp(frame / clip.rate, clip.times, values)] for values in series])

    def project(points: Floats) -> tuple[Floats, Any]:
        return canvas.project(np.pad(points - now(clip.treadmill), ((0, 1), (0, 0))))

    pixels, visible = project(np.array(clip.path))
    shown = np.flatnonzero(visible[1:] & visible[:-1])
    if shown.size:
        canvas.line(pixels[np.stack([shown, shown + 1], axis=1).ravel()], WHITE, 2.0, separate=True)
    here, visible = project(now(clip.path))
    if visible[0]:
        canvas.disc(here[0], 4, WHITE)
    steps = sorted(zip(clip.steps, clip.slipping, strict=True), key=lambda pair: abs(pair[0].frames[0] - frame))
    for step, slipping in steps[:_MOST_STEPS]:
        outline, visible = project(turned(_SOLE * leg_length, step.yaw) + np.array(step.where)[:, None])
        if visible.all():
            _draw_step(canvas, outline, step, slipping, planted=step.frames[0] <= frame <= step.frames[1])


def _draw_step(canvas: Canvas, outline: Floats, step: Step, slipping: bool, planted: bool) -> None:
    colour = BLUE if step.foot == "L" else AMBER
    canvas.fill(outline, (*colour[:3], 0.55 if planted else 0.2))
    canvas.line([*outline, outline[0]], RED if slipping else colour, 2.5 if slipping else 1.2)
    if slipping:
        canvas.text(outline[:, 0].mean(), outline[:, 1].min() - 16, f"{step.slide * 100:.1f} cm", RED, 13, align=0.5)


OVERLAYS = (_draw,)
