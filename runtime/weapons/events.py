"""What happened to the weapons during a step."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np

from ..maths import angles
from ..maths.arrays import Floats, Ints


class Notice(IntEnum):
    EQUIP = 0
    UNEQUIP = 1
    STOP = 2  # firing has stopped; its seconds are the recovery time
    EMPTY = 3  # the trigger found no round
    RELOAD = 4  # its seconds are the reload time
    RELOADED = 5


@dataclass(frozen=True, slots=True, eq=False)
class _Rows:
    """Events as columns, `(M,)` each, in order of time and then of character."""

    character: Ints
    time: Floats  # exact, so usually between two ticks
    weapon: Ints

    def __len__(self) -> int:
        return len(self.time)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        parts = [part for part in parts if len(part)]
        if not parts:
            return cls(*(np.zeros(0, int if each.type is Ints else float) for each in fields(cls)))
        columns = [np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)]
        order = np.lexsort(columns[:2])
        return cls(*(column[order] for column in columns))


@dataclass(frozen=True, slots=True, eq=False)
class Shots(_Rows):
    number: Ints  # 1 for the first of a spray
    yaw: Floats  # where the bullet goes: aim, recoil and spread together
    pitch: Floats
    roll: Floats
    spread: Floats  # how far it might have strayed
    reach: Floats
    pellet: Ints  # a shot has a row for each, from 0

    @property
    def count(self) -> int:
        """The number of shots, however many pellets each has."""
        return int((self.pellet == 0).sum())

    @property
    def directions(self) -> Floats:
        """Unit vectors, `(3, M)`."""
        return angles.direction(self.yaw, self.pitch)


@dataclass(frozen=True, slots=True, eq=False)
class Notices(_Rows):
    kind: Ints  # a `Notice`
    seconds: Floats


@dataclass(frozen=True, slots=True, eq=False)
class WeaponEvents:
    shots: Shots
    notices: Notices

    @classmethod
    def joined(cls, parts: Sequence["WeaponEvents"]) -> "WeaponEvents":
        """The events of several steps as one."""
        parts = [part for part in parts if part is not NO_EVENTS]
        if len(parts) < 2:
            return parts[0] if parts else NO_EVENTS
        return cls(Shots.joined([part.shots for part in parts]), Notices.joined([part.notices for part in parts]))


NO_EVENTS = WeaponEvents(Shots.joined([]), Notices.joined([]))
