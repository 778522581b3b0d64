"""A picture of every pose of an aim set."""

from pathlib import Path

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.animation_set import DEFAULT_SET
from ....runtime.posing.kinematics import apply_additive, ray_of, to_model
from ...bridge.actions.curves import clip_range
from ...bridge.blend import action_named
from ...bridge.contact_sheet import Cell, render_sheet
from ...bridge.held_weapon import show_weapon
from ...bridge.rig.rig import Rig
from ...offline.aiming.layout import grid_codes
from ...offline.recipe import Recipe
from .build import require_set, set_grid

VIEW = (25.0, 10.0)  # the camera's yaw and pitch from the character: ahead, a little to its right
RAY = 0.15  # of the rig's size


def built_grid(rig: Rig, recipe: Recipe, name: str) -> AimGrid:
    grid = set_grid(rig, recipe.aim[require_set(recipe, name)])
    if grid is None:
        raise AimstrideError(f'aim set "{name}" has no poses yet. Build it first.')
    return grid


def render_aim_sheet(rig: Rig, recipe: Recipe, name: str, path: Path) -> None:
    """Laid out as the grid is, with up at the top. A red line leaves each muzzle. The file is left as it was."""
    grid, skeleton, to_scene = built_grid(rig, recipe, name), rig.body.skeleton, rig.placement.points_to_scene
    model = to_model(skeleton, apply_additive(skeleton, grid.base, grid.additive))
    muzzles, barrels = ray_of(model, grid.muzzle)
    humanoid = rig.body.humanoid
    marked = {*humanoid.spine, *grid.chain, grid.muzzle.joint}
    marked |= {joint for role, joint in humanoid.joints.items() if role != "root"}
    size = max(float(np.ptp(model.positions[:, sorted(marked)], axis=1).max()), 0.5)

    links = [(joint, above[0]) for joint in marked if (above := [a for a in skeleton.ancestors(joint) if a in marked])]
    bones = to_scene(model.positions[:, np.array(links, int).reshape(-1, 2)])
    rays = to_scene(np.stack([muzzles, muzzles + barrels * size * RAY], axis=1))
    cells = []
    for place in np.arange(len(grid)).reshape(len(grid.pitches), -1)[::-1].ravel():
        action, (yaw, pitch) = action_named(grid.clips[place]), grid.angles[:, place]
        frame = clip_range(action, rig.object)[0] + grid.frames[place]
        label = f"{grid_codes(grid)[place]}  {yaw:.0f}°, {pitch:.0f}°"
        cells.append(Cell(label, action, frame, rays[..., place].T, np.moveaxis(bones[..., place], 0, -1)))
    seen_from = rig.placement.facing + VIEW[0], VIEW[1]
    users = [key for key, each in recipe.sets.items() if name in (each.aim_hip, each.aim_ads, each.aim_crouch)]
    try:
        show_weapon(rig.object, users[0] if users else DEFAULT_SET)
        render_sheet(rig, cells, len(grid.yaws), size / rig.placement.metres_per_unit, seen_from, path)
    finally:
        show_weapon(rig.object, DEFAULT_SET)
