"""What a bake found, as its action keeps it."""

from dataclasses import dataclass

import numpy as np

from ....runtime.maths.arrays import Floats
from ....runtime.model.clip import Bake, Contact, Kind, Marker, TravelSource
from .marker_edits import MarkerLedger


@dataclass(frozen=True)
class BakeRecord:
    """The fields are those of `Bake`. Times are seconds from the first frame."""

    kind: Kind
    duration: float
    rate: float
    speed: float
    direction: float
    distance: float  # metres, over the whole clip
    turn: float
    height: float
    pace: float
    loop: bool
    source: TravelSource
    curve_names: dict[str, str]  # the name that each baked curve has on the action, by its standard name
    contacts: tuple[Contact, ...]
    warnings: tuple[str, ...]
    ledger: MarkerLedger
    inputs: str  # a digest of the keys and settings that were baked
    markers: tuple[Marker, ...] = ()  # all that the action has now, the user's too; not stored

    @property
    def frames(self) -> Floats:
        """The action's frame for each value of a curve."""
        timing = self.ledger.timing
        return timing.first_frame + np.arange(round(self.duration * self.rate) + 1) * timing.rate / self.rate


Findings = Bake | BakeRecord
