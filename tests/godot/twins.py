"""Plays one script of inputs and calls through the Python runtime and through its GDScript port."""

import json
import shutil
from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from pathlib import Path

import numpy as np

from aimstride import runtime
from aimstride.runtime import Simulation, load_pack, save_pack
from aimstride.runtime.play.match.columns import untimed
from aimstride.runtime.play.replication import Replica, aim_message
from aimstride.runtime.play.status import Status
from tests.oracles.levels import block_level, planes_of

ADDON = Path(runtime.__file__).with_name("godot")
EVERY = 10  # ticks between two readings of the status and the joints
FIRST = 3  # the character's number
FLAGS = ("fire", "ads", "walk", "crouch", "jump", "reload", "sprint")
STATUS = [each.name for each in fields(Status)]
NORMAL = (0.25, 0.0, 1.0)  # of the ground, where the inputs give one


@dataclass
class Played:
    """What one runtime did."""

    state: dict = field(default_factory=dict)  # each field's numbers, with a row a tick
    shots: list = field(default_factory=list)
    notices: list = field(default_factory=list)
    links: list = field(default_factory=list)
    status: list = field(default_factory=list)
    messages: list = field(default_factory=list)
    playing: list = field(default_factory=list)
    joints: list = field(default_factory=list)
    snapshot: str = ""


def narrow(values):
    """As Godot's vectors hold them."""
    return None if values is None else np.float32(values).astype(float)


def install(project):
    shutil.copytree(ADDON, project.top / "addons/aimstride", dirs_exist_ok=True)


def play_both(project, pack, script, seed=0, blocks=(), tick_rate=60):
    """`script` has each tick's inputs, and the calls to make before it. Gives Python's simulation, and both records."""
    folder = project.scratch
    save_pack(folder / "hero.aimpack", pack)
    vectors = ("move", "target", "position", "velocity", "ground")
    ticks = [replace(inputs, **{name: narrow(getattr(inputs, name)) for name in vectors}) for inputs, _ in script]
    calls = [each for _, each in script]
    level = _narrow_level(block_level(blocks)) if blocks else None
    simulation = Simulation(load_pack(folder / "hero.aimpack"), 1, seed, tick_rate=tick_rate, first=FIRST, level=level)
    wanted = _in_python(simulation, ticks, calls)

    np.array([_row(inputs) for inputs in ticks]).tofile(folder / "inputs")
    (np.concatenate(planes_of(blocks), axis=-1) if blocks else np.zeros(0)).tofile(folder / "planes")
    case = {"seed": seed, "tick_rate": tick_rate, "calls": calls, "every": EVERY, "status": STATUS}
    (folder / "case.json").write_text(json.dumps(case))
    install(project)
    project.run("--script", shutil.copy(Path(__file__).with_name("port.gd"), project.top), "--", folder)
    found = Played(**json.loads((folder / "found.json").read_bytes()))
    found.state = _read_states(folder, wanted.state)
    for played in (wanted, found):
        played.state = _by_field(played.state)
    return simulation, wanted, found


def _in_python(simulation, ticks, calls):
    played, replica = Played(state=[]), Replica(simulation)
    for tick, (inputs, before) in enumerate(zip(ticks, calls, strict=True)):
        for name, *arguments in before:
            if name == "play_montage":
                simulation.play_montage(*arguments[:2], **arguments[2])
            else:
                method = replica.receive if name == "receive" else getattr(simulation, name)
                method(*{"place": [inputs], "reset": [None, inputs]}.get(name, arguments))
        events = replica.advance(1 / simulation.tick_rate, inputs)
        shots, notices, state = events.shots, events.notices, simulation.save().state
        columns = shots.time, shots.weapon, shots.yaw, shots.pitch, shots.spread, *shots.origins
        played.shots += np.transpose(columns).tolist()
        played.notices += np.transpose([notices.time, notices.weapon, notices.kind, notices.seconds]).tolist()
        played.links += [each.set_name for each in events.links]
        played.state.append({"tick": np.array([state.tick]), **dict(_arrays(untimed(state)))})
        if tick % EVERY == 0:
            status = simulation.status()
            played.status.append([getattr(status, name)[..., 0].T.tolist() for name in STATUS])
            played.playing.append([asdict(each) for each in simulation.playing()])
            played.messages.append(aim_message(simulation))
            played.joints.append(simulation.model_pose().positions[..., 0].T)
    return played


def _arrays(record, path=""):
    for name in record.__dataclass_fields__:
        if isinstance(value := getattr(record, name), np.ndarray):
            yield path + name, value.ravel()
        elif is_dataclass(value):
            yield from _arrays(value, f"{path}{name}.")


def _read_states(folder, likes):
    tables = np.fromfile(folder / "whole", np.int64), np.fromfile(folder / "real")
    ends, states = [0, 0], []
    for like in likes:
        states.append(state := {})
        for name, array in like.items():
            kind = int(array.dtype.kind == "f")
            ends[kind] += array.size
            state[name] = tables[kind][ends[kind] - array.size : ends[kind]].astype(array.dtype)
    assert ends == [len(table) for table in tables], "the two states have different fields"
    return states


def _by_field(states):
    """A field that only some ticks have is zero in the others."""
    shapes = {name: np.zeros_like(array) for state in states for name, array in state.items()}
    return {name: np.array([state.get(name, zero) for state in states]) for name, zero in shapes.items()}


def _narrow_level(level):
    return lambda origins, directions, reaches: tuple(map(narrow, level(narrow(origins), narrow(directions), reaches)))


def _row(inputs):
    def given(value, size):
        return np.full(size, np.inf) if value is None else value

    points = [given(each, 3) for each in (inputs.target, inputs.position, inputs.velocity)]
    flags, weapon = [getattr(inputs, name) for name in FLAGS], -2 if inputs.weapon is None else inputs.weapon
    parts = inputs.move, inputs.yaw, inputs.pitch, *flags, weapon, *points, given(inputs.ground, 1)
    return np.concatenate(parts, axis=None, dtype=float)
