"""The mannequin's own clips."""

from collections.abc import Iterable

from ..model.clip import Clip
from ..sim.movement_settings import MovementSettings
from .generate import Sources, generate_clips
from .holds import Hold, hold_pose
from .mannequin import mannequin_body
from .settings import BlockoutSettings


def lyra_prefix(weapon: str) -> str:
    return f"MM_{weapon[:1].upper()}{weapon[1:]}_"


def mannequin_clips(hold: Hold = "rifle", slots: Iterable[str] | None = None, rate: float = 30.0) -> dict[str, Clip]:
    """Baked clips by slot, for the default movement. Every hold has the same legs."""
    body = mannequin_body()
    sources = Sources({}, hold_pose(hold), hold_pose(hold, ads=True))
    settings = BlockoutSettings(prefix=lyra_prefix(hold))
    return generate_clips(body, MovementSettings().for_body(body), settings, slots, sources, rate)
