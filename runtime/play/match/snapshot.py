"""One character's state as bytes.

- Bytes 0 to 2 are `AS` and the version, 3 to 6 the `fingerprint`, and 7 to 10 the start of a SHA-256 of the others.
- The rest is a zlib stream of a line of JSON, the whole numbers, and the reals. The JSON lists whether the state has a
  `target`, a `told_recoil` and a `ground`, then each playing `MontageCue`. The numbers are the tick, the arrays of
  `State` depth first, and each montage's start and end.
- Each list of numbers starts with a bit a number for "narrow", then one for "wide", highest bit first and padded to a
  byte. Then come the narrow (int8, float32) and the wide (int64, float64), little-endian. A 0 is neither.
"""

import hashlib
import json
import zlib
from dataclasses import astuple, replace
from functools import lru_cache
from typing import Any

import numpy as np

from ...errors import AimstrideError
from ...sim.montage import Montage, MontageCue
from ...sim.step import Rules, State
from ..pack import Pack
from .columns import at_tick, flat_ground, mapped, taken, untimed

MAGIC, VERSION = b"AS", 3
HEADER = 11  # bytes: the magic, the version, the fingerprint and the checksum
MOST_UNPACKED = 2**20  # bytes
WHOLE, REAL = ("<i1", "<i8"), ("<f4", "<f8")  # a number takes the first type that holds it exactly


def fingerprint(pack: Pack, tick_rate: float) -> bytes:
    """Four bytes that tell packs, and tick rates, apart."""
    names = "\n".join([*pack.body.skeleton.names, *pack.compiled.set_names, *pack.weapons])
    rules = pack.compiled.rules(pack.weapons, pack.movement, pack.turn, pack.play, tick_rate)
    table, arsenal = rules.clip_table, rules.arsenal
    jog = np.float32(rules.movement.jog_speed)  # a port reads it from JSON, and may be a bit off in 64
    numbers = tick_rate, jog, table.duration, table.feet, arsenal.interval, arsenal.magazine
    return _digest(names.encode() + np.concatenate(numbers, axis=None, dtype="<f8").tobytes())


def write_snapshot(state: State, character: int, made_for: bytes) -> bytes:
    playing = [each for each in state.montages if (each.end > state.now)[character]]
    whole, real = (table[:, character] for table in _tables(state))
    real = np.append(real, [(each.start[character], each.end[character]) for each in playing])
    shape: list[Any] = [state.target is not None, state.told_recoil is not None, state.ground is not None]
    shape += [astuple(each.cue) for each in playing]
    text = json.dumps(shape, separators=(",", ":"), default=float)
    body = zlib.compress(text.encode() + b"\n" + _packed(whole, WHOLE[0]) + _packed(real, REAL[0]))
    head = MAGIC + bytes([VERSION]) + made_for
    return head + _digest(head + body) + body


def read_snapshot(data: bytes, like: State, pack: Pack, rules: Rules, made_for: bytes) -> State:
    """A state of one character. `like` is any state of this pack, and gives the arrays' shapes and types."""
    if data[:2] != MAGIC or data[7:HEADER] != _digest(data[:7] + data[HEADER:]):
        raise AimstrideError("those bytes are damaged, or are not a snapshot.")
    if data[2] != VERSION:
        raise AimstrideError(f"that snapshot has version {data[2]}, and this runtime reads version {VERSION}.")
    if data[3:7] != made_for:
        raise AimstrideError("that snapshot was taken with another pack or tick rate. Use the same on both sides.")
    try:
        text, _, numbers = zlib.decompressobj().decompress(data[HEADER:], MOST_UNPACKED).partition(b"\n")
        has_target, has_recoil, has_ground, *rows = json.loads(text)
        cues = [MontageCue(clip, slot, tuple(map(tuple, mask)), *rest) for clip, slot, mask, *rest in rows]
        if missing := [cue.clip for cue in cues if cue.clip not in pack.clips]:
            raise AimstrideError(f'that snapshot plays the clip "{missing[0]}", so was taken with another pack.')
        blank = replace(
            one := taken(like, np.array([0])),
            montages=tuple(Montage(cue, np.zeros(1), np.zeros(1)) for cue in cues),
            target=np.zeros((3, 1)) if has_target else None,
            told_recoil=np.zeros((2, 1)) if has_recoil else None,
            ground=mapped(np.copy, flat_ground(one, rules)) if has_ground else None,
        )
        state = _filled(blank, numbers)
    except (zlib.error, ValueError, TypeError, RecursionError) as error:
        raise AimstrideError(f"that snapshot does not fit this runtime ({error}).") from None
    return at_tick(state, state.tick, rules)


def _arrays(state: State) -> tuple[list[Any], list[Any]]:
    """Those of whole numbers, the tick first, and those of reals, in the order of the fields. Montages are left out."""
    whole, real = [np.full(len(state.yaw), state.tick)], list[Any]()
    mapped(
        lambda array: (real if array.dtype.kind == "f" else whole).append(array), untimed(replace(state, montages=()))
    )
    return whole, real


@lru_cache(maxsize=1)  # a server takes everyone's snapshot from one state
def _tables(state: State) -> list[Any]:
    return [
        np.concatenate([array.reshape(-1, len(state.yaw)) for array in arrays], dtype=wide, casting="unsafe")
        for arrays, (_, wide) in zip(_arrays(state), (WHOLE, REAL), strict=True)
    ]


def _filled(blank: State, numbers: bytes) -> State:
    """Writes into the arrays of `blank`, which nothing else holds."""
    whole, real = _arrays(blank)
    real += [times for each in blank.montages for times in (each.start, each.end)]
    for arrays, (narrow, wide) in ((whole, WHOLE), (real, REAL)):
        ends = np.cumsum([array.size for array in arrays])
        bits = np.frombuffer(numbers, np.uint8, (2 * ends[-1] + 7) // 8)
        is_narrow, is_wide = np.unpackbits(bits, count=2 * ends[-1]).view(bool).reshape(2, -1)
        values, numbers = np.zeros(ends[-1], wide), numbers[bits.size :]
        for chosen, kind in ((is_narrow, narrow), (is_wide, wide)):
            values[chosen] = read = np.frombuffer(numbers, kind, chosen.sum())
            numbers = numbers[read.nbytes :]
        for array, end in zip(arrays, ends, strict=True):
            array[...] = values[end - array.size : end].reshape(array.shape)
    if numbers:
        raise ValueError("it has too many numbers")
    return replace(blank, tick=int(whole[0][0]))


def _packed(values: Any, narrow: str) -> bytes:
    narrowed = values.astype(narrow)
    is_wide = narrowed != values
    is_narrow = ~is_wide & (values.view(np.int64) != 0)  # by its bits, so that -0.0 is kept
    bits = np.packbits(np.append(is_narrow, is_wide))
    return bytes(bits.tobytes() + narrowed[is_narrow].tobytes() + values[is_wide].tobytes())


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:4]
