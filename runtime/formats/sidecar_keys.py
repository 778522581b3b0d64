"""The keys that `load_sidecar` checks. sidecar.schema.json explains them, and a test keeps the two in step."""

from typing import Literal

from ..model.body import Side
from ..model.clip import Foot, Kind, TravelSource
from ..settings import About
from .tables import Fields

POSITIVE, NOT_NEGATIVE = About("", above=0), About("", minimum=0)
NUMBERS = tuple[float, ...]

RIG = Fields(name=str, metres_per_unit=POSITIVE, roles={str: str}).optional(spine=[str], facing=float)
MARKER = Fields(name=str, time=float)
CLIP = Fields(
    kind=Kind,
    duration=NOT_NEGATIVE,
    rate=POSITIVE,
    speed=NOT_NEGATIVE,
    curves={str: NUMBERS},
    contacts=[Fields(foot=Foot, down=float | None, up=float | None)],
    markers=[MARKER],
    warnings=[str],
).optional(direction=float, turn=float, loop=bool, travel=TravelSource)
GRID = Fields(
    yaws=NUMBERS,
    pitches=NUMBERS,
    base=Fields(clip=str, time=float),
    poses=[Fields(clip=str, frame=float, yaw=float, pitch=float)],
    muzzle=Fields(bone=str, position=tuple[float, float, float], rotation=tuple[float, float, float, float]),
)
HOLD = Fields(poses={str: str}).optional(gun=str, kind=Literal["long", "pistol"], hand=Side, set=str, moves={str: str})
TAKE = Fields(
    clip=str,
    name=str,
    file=str,
    digest=str,
    duration=POSITIVE,
    rate=POSITIVE,
    loop=bool,
    root_motion=bool,
    additive_frame=float,
    curves=[Fields(name=str, values=NUMBERS)],
    markers=[MARKER],
)
SAMPLE = Fields(take=str, yaw=float, pitch=float)
BLEND = Fields(name=str, reference=str, yaws=NUMBERS, pitches=NUMBERS, samples=[SAMPLE])
EXPORT = Fields(
    engine=Literal["unreal", "unity", "godot"],
    file=str,
    digest=str,
    units_per_metre=POSITIVE,
    skinned=bool,
    top_bone=str,
    motion_bone=str,
    takes=[TAKE],
    aim=[BLEND],
)
SIDECAR = Fields(format=int, rig=RIG, clips={str: CLIP}).optional(
    aim_grids={str: GRID},
    sets={str: Fields(parent=str, slots={str: str}, aim={str: str})},
    holds={str: HOLD},
    movement=Fields(),
    turn=Fields(),
    weapons={str: Fields()},
    warnings=[str],
    blend=str,
    export=EXPORT,
    other_export=EXPORT,
)
