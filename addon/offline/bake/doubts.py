"""What the user should know about a bake. Each warning follows the clip's name, and says the way out."""

from ....runtime.model.clip import DISTANCE, GROUND_DISTANCE, REMAINING_TURN_YAW, Bake
from ....runtime.model.slots import MOVES
from ..maths.signals import spread
from .kind import AT_REST, Evidence
from .root_track import TOPPLED
from .settings import ClipSettings

FLAT = 1e-3  # metres or degrees: a curve that changes less says nothing
IN_PLACE = "is in place, so its distance comes from the speed of its planted feet."
LIES = (
    "lies down from start to end, so it was not read as a walk or a run. If it should stand, its up axis is not the "
    "scene's Z: turn it upright. Otherwise set its kind."
)
_FLAT = {
    DISTANCE: "has a flat distance curve: it does not travel along the chosen axes, and its feet imply no travel. "
    "Check the axes, the kind and the foot bones.",
    GROUND_DISTANCE: "has a flat ground distance curve, since it begins on the ground. "
    "To match a landing to the height, key the last of the fall.",
    REMAINING_TURN_YAW: "has a flat turn curve, since it ends facing the way that it began. Key the turn on the root.",
}


def doubts_about(found: Evidence, bake: Bake, own: ClipSettings, from_feet: bool) -> tuple[str, ...]:
    flat = [text for name, text in _FLAT.items() if name in bake.curves and spread(bake.curves[name]) < FLAT]
    zero_chosen = own.zero != "auto" or own.zero_time is not None
    duration = (found.motion.frames - 1) / found.motion.rate
    gets_about = found.hint in MOVES or (found.hint is None and found.travels)
    lies = bake.kind == "other" and gets_about and bool(found.motion.hips.tilts.min() > TOPPLED)
    rules = (
        (from_feet and bake.treadmill is not None and DISTANCE in bake.curves, IN_PLACE),
        (own.kind == "auto" and lies, LIES),
        (own.kind == "auto" and not lies and _misnamed(found, bake), _misnamed_text(found, bake)),
        (
            bake.kind == "stop" and not flat and not zero_chosen and found.speeds[-1] > AT_REST * found.top_speed,
            'never comes to rest, so its last frame is the stop. Put a marker named "Stop" where it ends, '
            'or set its kind to "cycle".',
        ),
        (
            bake.kind == "pivot" and not flat and not zero_chosen and found.pivot is None,
            'never doubles back, so its slowest frame is the pivot. Put a marker named "Pivot" where it turns.',
        ),
        (
            bake.kind == "cycle" and not flat and found.motion.has_feet and not found.footing.landings(),
            "has no footsteps, so it gets no markers. Check the foot bones, or add L and R markers by hand.",
        ),
        (
            own.zero_time is not None and own.zero_time > duration + 1e-4,
            f"is {duration:.2f} s long, and its zero point lies past the end. The last frame was used.",
        ),
    )
    return (*flat, *(text for holds, text in rules if holds))


def _misnamed(found: Evidence, bake: Bake) -> bool:
    if found.hint == "cycle":  # "Walk" is a fair name for a walk's start, stop or pivot
        return not found.travels
    if found.hint in (None, "other", bake.kind):
        return False
    return found.hint in (*MOVES, "turn") or bake.kind == "cycle"


def _misnamed_text(found: Evidence, bake: Bake) -> str:
    if found.hint in MOVES and not found.travels:
        return (
            f"is named like a {found.hint}, but stays in place and its feet imply no travel, so it gets no distance "
            "curve. Key its travel, or check the foot bones."
        )
    return f'is named like the kind "{found.hint}", but moves as "{bake.kind}". Set its kind if that is wrong.'
