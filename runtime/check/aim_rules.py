"""The rule that judges an aim grid."""

from collections.abc import Iterator

import numpy as np

from ..aiming.error_map import ENGINE_BLENDS, ENGINE_LABELS, error_map
from ..aiming.measure import measure
from ..aiming.settings import AimSettings
from ..model.aim_grid import AimGrid
from ..model.body import Body
from ..posing.additive import apply_additive
from .findings import Finding
from .settings import CheckSettings


def aim_findings(body: Body, name: str, grid: AimGrid, aim: AimSettings, settings: CheckSettings) -> Iterator[Finding]:
    """These findings' frames count from 0 in each clip, since a grid knows no timeline."""
    misses = measure(body, grid, apply_additive(body.skeleton, grid.base, grid.additive)).miss
    for pose in np.flatnonzero(misses > settings.aim_pose).tolist():
        yaw, pitch = grid.angles[:, pose]
        problem = f"The barrel is {misses[pose]:.1f}° off this pose's yaw of {yaw:.0f}° and pitch of {pitch:.0f}°."
        fix = "Correct the pose, or delete it and build the grid again."
        yield Finding("aim-error", problem, fix, grid.clips[pose], (grid.frames[pose],) * 2, float(misses[pose]))

    errors = error_map(body.skeleton, grid, *ENGINE_BLENDS[aim.engine])
    if errors.worst > (aim.max_error or settings.aim_between):
        yaw, pitch = errors.worst_at
        nearest = int(np.argmin(np.hypot(grid.angles[0] - yaw, grid.angles[1] - pitch)))
        problem = (
            f'Between the poses of "{name}", the barrel is up to {errors.worst:.1f}° off in '
            f"{ENGINE_LABELS[aim.engine]}, at yaw {yaw:.0f}° and pitch {pitch:.0f}°."
        )
        fix = "Use a finer grid, or correct the aim at run time."
        if aim.engine == "unreal":
            fix += ' If Use Grid is on, as the import script leaves it, set the aim set\'s engine to "unreal_grid".'
        yield Finding("aim-error", problem, fix, grid.clips[nearest], (grid.frames[nearest],) * 2, errors.worst)
