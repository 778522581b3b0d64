"""Builds a rig's aim sets, and gives their grids to whatever plays, checks or exports them."""

from collections.abc import Iterable
from dataclasses import replace

import bpy
import numpy as np

from ....runtime.errors import AimstrideError, did_you_mean
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.clip import Clip
from ...bridge.actions.curves import clip_range
from ...bridge.actions.names import free_name
from ...bridge.blend import action_names, remove_action
from ...bridge.reading.live_pose import read_live_pose
from ...bridge.rig.rig import Rig
from ...bridge.stored.recipe import write_recipe
from ...bridge.writing.clips import write_clip
from ...offline.aiming.layout import pose_codes
from ...offline.aiming.settings import AimSettings
from ...offline.recipe import Recipe
from ..outcome import Outcome
from ..work import Progress, Work
from .base import UNKEYED_POSE, default_action, prefix_of, read_base
from .plan import AimPlan, grid_of, plan_set, put_poses, solve_set
from .store import built_record, is_stale, read_poses, write_poses


def build_aim_sets(
    rig: Rig, recipe: Recipe, names: Iterable[str] | None = None, keep_fixes: bool = True
) -> Work[Outcome]:
    """All sets, or the named ones. A rig with none gets one, from the action that it plays.

    Nothing is written, nor `recipe` stored, until the sets are solved. One that fails does not stop the others.
    """
    sets = dict(recipe.aim) or {"": AimSettings()}
    chosen = list(sets) if names is None else [require_set(recipe, name) for name in names]
    outcome, plans = Outcome(), {}
    keyed = _key_pose_if_none(rig) if any(not sets[name].action for name in chosen) else None
    try:
        for done, name in enumerate(chosen):
            yield Progress(done, len(chosen), f"Solving {name or 'the aim grid'}")
            try:
                plans[name] = _plan(rig, sets, name, keep_fixes)
                sets[name] = plans[name].base.settings
            except AimstrideError as error:
                outcome.failures.append(f'aim set "{name}": {error}' if name else str(error))
        if outcome.failures and not plans:
            raise AimstrideError("\n".join(outcome.failures))
    except BaseException:
        if keyed is not None:
            remove_action(keyed)
        raise

    for name, plan in plans.items():
        leftovers = write_poses(rig, plan.base, plan.grid, plan.poses, plan.fixes, plan.headline, plan.summary)
        label = name or plan.base.settings.action
        outcome.notes += [f"{label}: {line}" for line in (*plan.summary, *leftovers)]
        outcome.warnings += [f'aim set "{label}": {line}' for line in plan.warnings]
    write_recipe(rig.object, replace(recipe, aim={name or each.action: each for name, each in sets.items()}))
    poses = sum(len(plan.grid) for plan in plans.values())
    outcome.headline = f"Built {poses} aim poses" + (f" in {len(plans)} sets" if len(plans) > 1 else "")
    return outcome


def aim_grids(rig: Rig, recipe: Recipe, unbuilt: bool = False, problems: list[str] | None = None) -> dict[str, AimGrid]:
    """Each built set, from its actions as they are now. With `unbuilt`, the others are solved in memory.

    A set that is refused is left out, and `problems` is told why. With no `problems`, it is an error.
    """
    grids = {}
    for name, settings in recipe.aim.items():
        try:
            if grid := set_grid(rig, settings, unbuilt):
                grids[name] = grid
        except AimstrideError as error:
            if problems is None:
                raise AimstrideError(f'aim set "{name}": {error}') from None
            problems.append(f'aim set "{name}": {error}')
    return grids


def stale_sets(armature: bpy.types.Object, recipe: Recipe) -> list[str]:
    """A warning for each."""
    return [
        f'aim set "{name}" is stale: its base pose, muzzle or settings changed after it was built. Build it again.'
        for name, settings in recipe.aim.items()
        if is_stale(armature, settings)
    ]


def set_grid(rig: Rig, settings: AimSettings, unbuilt: bool = False) -> AimGrid | None:
    record = built_record(prefix_of(settings)) if settings.action else None
    if record is None:
        return solve_set(rig, read_base(rig, settings))[0] if unbuilt else None
    # The build has already looked at the weapon's mesh and the action's name.
    hands = ("two" if record.support else "one") if settings.hands == "auto" else settings.hands
    stance = ("ads" if record.ads else "hip") if settings.stance == "auto" else settings.stance
    base = read_base(rig, replace(settings, hands=hands, stance=stance), with_mesh=False)
    axes = np.array(record.yaws, float), np.array(record.pitches, float)
    codes = pose_codes(*axes)
    stored = read_poses(rig, base.prefix, record, codes)
    if missing := [code for code in codes if code not in stored]:
        if unbuilt:
            return solve_set(rig, base, axes)[0]
        raise AimstrideError(f"its poses {', '.join(missing[:8])} were deleted or renamed. Build it again.")
    poses = base.pose.repeated(len(codes))
    put_poses(poses, codes, stored)
    places = [stored[code] for code in codes]
    first = clip_range(places[0].action, rig.object)[0]
    frames = tuple(round(each.frame - first) if record.frames else 0 for each in places)
    return replace(grid_of(rig, base, axes, poses), clips=tuple(each.action.name for each in places), frames=frames)


def require_set(recipe: Recipe, name: str) -> str:
    if name not in recipe.aim:
        raise AimstrideError(f'the rig has no aim set "{name}".{did_you_mean(name, recipe.aim)}')
    return name


def _plan(rig: Rig, sets: dict[str, AimSettings], name: str, keep_fixes: bool) -> AimPlan:
    base = read_base(rig, sets[name])
    for other, settings in sets.items():
        if other == name:
            break
        if prefix_of(settings) == base.prefix:
            raise AimstrideError(f'its poses would have the same names as those of "{other}". Give it a prefix.')
    return plan_set(rig, base, keep_fixes)


def _key_pose_if_none(rig: Rig) -> bpy.types.Action | None:
    """A rig with no actions at all aims from the pose that it stands in, which engines need as a clip."""
    if default_action(rig.object) is not None:
        return None
    name = free_name(UNKEYED_POSE, action_names())
    return write_clip(rig, Clip(name, read_live_pose(rig), rig.rate))
