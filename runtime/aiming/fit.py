"""The smallest grid that an engine blends within a given error."""

from ..errors import AimstrideError
from ..limits import MAX_GRID_SIDE
from ..maths.arrays import Floats
from ..model.aim_grid import pose_angles
from ..model.body import Body
from ..model.pose import Pose
from .error_map import ENGINE_BLENDS, ENGINE_LABELS, error_map
from .layout import grid_axes
from .settings import AimSettings
from .solve import make_grid, solve_poses
from .stance import Stance

OPTIMISM = 1.5  # a size is solved in full if its rough poses come this near to the goal
MOST_SOLVED = 40


def smallest_axes(body: Body, base: Pose, settings: AimSettings, stance: Stance, goal: float) -> tuple[Floats, Floats]:
    """Sides are odd, so that there is a centre pose. A side of 1 in the settings stays 1."""
    columns, rows = ([1] if side == 1 else list(range(3, MAX_GRID_SIDE + 1, 2)) for side in settings.size)
    blend = ENGINE_BLENDS[settings.engine]

    def worst(size: tuple[int, int], rough: bool) -> float:
        axes = grid_axes(settings, size)
        poses = solve_poses(body, base, settings, stance, pose_angles(*axes), rough=rough)
        return error_map(body.skeleton, make_grid(body, base, settings, stance, axes, poses), *blend).worst

    # In mesh space only the weapon's own turn counts, and rough poses have that exactly.
    hopeful = goal * (1.0 if blend[1] == "mesh" else OPTIMISM)
    largest = columns[-1], rows[-1]
    if (best := worst(largest, rough=True)) <= hopeful:
        # Sides that are too coarse even beside the finest other side need no more tries.
        columns = columns[next(at for at, side in enumerate(columns) if worst((side, rows[-1]), True) <= hopeful) :]
        rows = rows[next(at for at, side in enumerate(rows) if worst((columns[-1], side), True) <= hopeful) :]
        sizes = sorted(((across, up) for across in columns for up in rows), key=lambda size: size[0] * size[1])
        candidates = (size for size in sizes if worst(size, rough=True) <= hopeful)
        for _, size in zip(range(MOST_SOLVED), candidates, strict=False):
            if (best := worst(size, rough=False)) <= goal:
                return grid_axes(settings, size)
            largest = size
            if blend[1] == "mesh":
                break  # some angles are out of reach, which more poses will not mend
    raise AimstrideError(
        f"no grid keeps the error within {goal:g}° in {ENGINE_LABELS[settings.engine]}: {largest[0]}x{largest[1]} "
        f"still misses by {best:.2f}°. Allow more error, narrow the ranges, or loosen the joint limits."
    )
