"""Works out an aim set and tries it on the rig, leaving the file as it was."""

from dataclasses import dataclass, replace

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import angle_between
from ....runtime.model.aim_grid import AimGrid, pose_angles
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ....runtime.posing.kinematics import ray_of, to_model
from ...bridge.actions.names import find_action
from ...bridge.blend import new_action, remove_action
from ...bridge.reading.clips import ClipReader, read_pose
from ...bridge.rig.rig import Rig
from ...bridge.writing.clips import write_clip
from ...offline.aiming.authored import Authored, fill_grid, measure_authored
from ...offline.aiming.error_map import ENGINE_LABELS, ErrorMap, engine_errors
from ...offline.aiming.fit import smallest_axes
from ...offline.aiming.layout import grid_axes, grid_codes
from ...offline.aiming.measure import ON_TARGET, PoseErrors, measure, shortfalls
from ...offline.aiming.settings import Engine
from ...offline.aiming.solve import make_grid
from .base import Base, likely_muzzles, unsettled
from .store import Stored, fixed_places, read_places, require_writable

DISOBEYED = 2.0  # degrees between the solved barrel and the rig's, past which its keys plainly do not rule it


@dataclass(frozen=True, eq=False)
class AimPlan:
    base: Base
    grid: AimGrid  # as the rig will play it
    poses: Pose  # to write
    fixes: dict[str, Stored]
    headline: str
    summary: list[str]
    warnings: list[str]


def solve_set(rig: Rig, base: Base, axes: tuple[Floats, Floats] | None = None) -> tuple[AimGrid, Pose, list[Authored]]:
    """A set's grid, poses and measured authored poses, ignoring any that were built before."""
    settings, body = base.settings, rig.body
    if axes is None and settings.max_error is not None:
        axes = smallest_axes(body, base.pose, settings, base.stance, settings.max_error)
    axes = axes or grid_axes(settings)
    authored = read_authored(rig, base, pose_angles(*axes))
    poses = fill_grid(body, base.pose, settings, base.stance, authored, pose_angles(*axes))
    return grid_of(rig, base, axes, poses), poses, authored


def read_authored(rig: Rig, base: Base, angles: Floats) -> list[Authored]:
    poses = {name: read_pose(rig, find_action(rig.object, name)) for name in base.settings.authored}
    return measure_authored(rig.body, base.pose, base.stance, poses, angles)


def grid_of(rig: Rig, base: Base, axes: tuple[Floats, Floats], poses: Pose) -> AimGrid:
    grid = make_grid(rig.body, base.pose, base.settings, base.stance, axes, poses)
    return replace(grid, base_clip=base.settings.action, base_time=base.time)


def plan_set(rig: Rig, base: Base, keep_fixes: bool = True) -> AimPlan:
    grid, poses, authored = solve_set(rig, base)
    require_writable(rig, base, grid_codes(grid))
    fixes = read_places(rig, fixed_places(rig.object, base.prefix, grid_codes(grid))) if keep_fixes else {}
    played = _as_played(rig, poses)
    _require_obedience(rig, grid, poses, played)
    for each in (poses, played):
        put_poses(each, grid_codes(grid), fixes)
    grid = grid_of(rig, base, (grid.yaws, grid.pitches), played)

    measured = measure(rig.body, grid, played)
    fixed = [place for place, code in enumerate(grid_codes(grid)) if code in fixes]
    left = [] if base.settings.correct_authored else [each.place for each in authored if each.place is not None]
    solved = [place for place in range(len(grid)) if place not in fixed + left]
    warnings = [*unsettled(rig, base), *base.stance.warnings]
    if not base.settings.muzzle and (muzzles := likely_muzzles(rig.object)):
        warnings.append(
            f'no muzzle was given, so the base pose is taken to aim straight ahead. To aim "{muzzles[0]}" instead, '
            "make it the set's muzzle (--muzzle)."
        )
    for places, sentence in (
        (solved, "out of reach: {}. Narrow the range, free the pelvis, or loosen the limits."),
        (fixed, "as fixed by hand, {}. Discard Fixes (--discard-fixes) solves them again."),
        ([place for place in left if place not in fixed], "as authored, {}. Correct Authored would put that right."),
    ):
        warnings += [sentence.format(phrase) for phrase in shortfalls(measured, grid_codes(grid), places)]
    errors = engine_errors(rig.body.skeleton, grid)
    engine = base.settings.engine
    headline = f"Between poses: {errors[engine].worst:.1f}° in {ENGINE_LABELS[engine]}"
    if (goal := base.settings.max_error) is not None and errors[engine].worst > goal + ON_TARGET:
        warnings.append(
            f"with your own poses in it, the grid misses by up to {errors[engine].worst:.1f}°, not the {goal:g}° asked "
            "for. Discard the fixes, or ask for less error to get a finer grid."
        )
    summary = [
        *describe(base, grid, measured, errors),
        *(describe_authored(each, grid_codes(grid)) for each in authored),
    ]
    summary += [f"Kept your fixes to {', '.join(fixes)}"] if fixes else []
    return AimPlan(base, grid, poses, fixes, headline, summary, warnings)


def put_poses(poses: Pose, codes: tuple[str, ...], stored: dict[str, Stored]) -> None:
    for code, each in stored.items():
        poses.put(codes.index(code), each.pose)


def describe(base: Base, grid: AimGrid, measured: PoseErrors, errors: dict[Engine, ErrorMap]) -> list[str]:
    """What the grid is, how exact its poses are, and how far each engine is off between them."""
    grip = f", grip within {measured.grip.max() * 1000:.1f} mm" if grid.grip else ""
    lines = [
        f'{len(grid.yaws)}x{len(grid.pitches)} poses from "{grid.base_clip}", {"; ".join(base.stance.notes)}',
        f"At the poses: barrel within {measured.miss.max():.2f}°{grip}, largest joint turn {measured.turn.max():.0f}°",
    ]
    between = [f"{ENGINE_LABELS[engine]} {each.worst:.1f}° ({each.mean:.1f}°)" for engine, each in errors.items()]
    return [*lines, f"Worst (and mean) error between them: {', '.join(between)}"]


def describe_authored(authored: Authored, codes: tuple[str, ...]) -> str:
    yaw, pitch = np.round(authored.angles, 1) + 0.0
    measured = f'"{authored.name}" points at yaw {yaw:.1f}°, pitch {pitch:.1f}°'
    if authored.place is None:
        return f"{measured}, and is not used, as another pose is nearer to that place"
    how = f"{authored.miss:.1f}° from" if authored.miss > ON_TARGET else "exactly at"
    return f"{measured}: {how} {codes[authored.place]}"


def _as_played(rig: Rig, poses: Pose) -> Pose:
    """What Blender makes of these poses once they are keys, with the rig's constraints and drivers at work."""
    scratch = new_action("Aimstride trial")
    try:
        write_clip(rig, Clip(scratch.name, poses, rig.rate))
        with ClipReader(rig) as reader:
            return reader.poses(scratch, 1.0 + np.arange(poses.count))
    except AimstrideError as error:
        raise AimstrideError(str(error).replace(f'clip "{scratch.name}"', "its poses")) from None
    finally:
        remove_action(scratch)


def _require_obedience(rig: Rig, grid: AimGrid, poses: Pose, played: Pose) -> None:
    meant, got = (ray_of(to_model(rig.body.skeleton, each), grid.muzzle)[1] for each in (poses, played))
    if (worst := float(angle_between(meant, got).max())) > DISOBEYED:
        raise AimstrideError(
            f'constraints or drivers overrule the keys on the way to "{rig.body.skeleton.names[grid.muzzle.joint]}", '
            f"so the barrel would miss by up to {worst:.0f}°. Under Rig, name the controls that move those bones "
            "(rig.controls), or narrow the range to what the constraints allow."
        )
