"""The preview that is playing, if any. There is one at most."""

from typing import TYPE_CHECKING

from ...runtime.play.scenario import Scenario

if TYPE_CHECKING:
    from .session import Session

current: "Session | None" = None
last_played: Scenario | None = None
