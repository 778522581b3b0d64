"""The rule that judges an aim grid."""

from collections.abc import Iterator

import numpy as np

from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.body import Body
from ....runtime.posing.kinematics import apply_additive
from ..aiming.error_map import ENGINE_BLENDS, ENGINE_LABELS, error_map
from ..aiming.measure import measure
from ..aiming.settings import AimSettings, Engine
from .findings import Finding
from .settings import CheckSettings


def aim_findings(
    body: Body, name: str, grid: AimGrid, aim: AimSettings, engine: Engine | None, settings: CheckSettings
) -> Iterator[Finding]:
    """The findings on one aim set, blended as `engine` does. With None, it is corrected as in the runtime.

    These findings' frames count from 0 in each clip, since a grid knows no timeline.
    """
    misses = measure(body, grid, apply_additive(body.skeleton, grid.base, grid.additive)).miss
    for pose in np.flatnonzero(misses > settings.aim_pose).tolist():
        yaw, pitch = grid.angles[:, pose]
        problem = f'In "{name}", the barrel is {misses[pose]:.1f}° off a yaw of {yaw:.0f}° and a pitch of {pitch:.0f}°.'
        fix = "Correct the pose, or delete it and build the grid again."
        if not (grid.clips and grid.clips[pose]):
            fix = "Narrow the range, free the pelvis, or loosen the limits."
        yield Finding("aim-error", problem, fix, *_place(grid, pose), float(misses[pose]))
    if engine is None:
        return

    errors = error_map(body.skeleton, grid, *ENGINE_BLENDS[engine])
    if errors.worst > (aim.max_error or settings.aim_between):
        yaw, pitch = errors.worst_at
        nearest = int(np.argmin(np.hypot(grid.angles[0] - yaw, grid.angles[1] - pitch)))
        problem = (
            f'Between the poses of "{name}", the barrel is up to {errors.worst:.1f}° off in '
            f"{ENGINE_LABELS[engine]}, at yaw {yaw:.0f}° and pitch {pitch:.0f}°."
        )
        fix = 'Set its grid to "auto" or a finer one, or correct the aim at run time.'
        yield Finding("aim-error", problem, fix, *_place(grid, nearest), errors.worst)


def _place(grid: AimGrid, pose: int) -> tuple[str, tuple[int, int] | None]:
    """The clip and frames to show for a pose: its base pose's, if it is only solved for export."""
    if grid.clips and grid.clips[pose]:
        return grid.clips[pose], (grid.frames[pose], grid.frames[pose])
    return grid.base_clip, None
