"""One character or a crowd, played from a pack."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import checked
from ..errors import AimstrideError, did_you_mean
from ..maths.arrays import Floats, Ints
from ..model.level import Level
from ..model.pose import ModelPose, Pose
from ..posing.aim.weights import axis_weights
from ..sim.inputs import Inputs
from ..sim.montage import MontageCue, MontageSlot, started, stopped
from ..sim.movement.settings import MovementSettings
from ..sim.step import Rules, State, placed, step
from ..sim.techniques import PlaySettings
from ..sim.tick_inputs import TickInputs, check_inputs, checked_count, checked_point, checked_values
from ..sim.turn.yaw_offset import TurnSettings
from ..weapons.events import WeaponEvents
from ..weapons.settings import Weapon
from .clock import USUAL_TICK_RATE, Clock
from .match.bullets import at_targets, bullet_origins, on_shared_clock
from .match.columns import heeded, spliced
from .match.host import NO_INPUTS, Host, Who
from .pack import Pack
from .poser import CrowdPoser, Layer
from .stages import LAYERS, Composed
from .status import Events, FiredShots, LinkedLayerChanged, Status, read_status
from .weights import Playing, playing


@dataclass(frozen=True, slots=True, eq=False)
class Saved:
    """All that a simulation remembers. It can be restored any number of times."""

    state: State
    clock: Clock
    announced: Ints  # each character's set as of the last `LinkedLayerChanged`
    past: tuple[State, ...]  # for `hitscan`
    made_for: dict[str, object]  # what a simulation must share to restore it


@checked
class Simulation(Host):
    def __init__(
        self,
        pack: Pack,
        count: int = 1,
        seed: int = 0,
        *,
        tick_rate: float = USUAL_TICK_RATE,
        first: int = 0,
        level: Level | None = None,
    ) -> None:
        """Everyone starts at the origin, holding the pack's first weapon. With no `level`, the ground is flat.

        Characters are numbered from `first` for their random draws, so a crowd can be split among simulations.
        """
        if not abs(first) < 2**62:
            raise AimstrideError(f"first is {first}, but must be under 2**62.")
        if not 10 <= tick_rate <= 10_000:
            raise AimstrideError(f"tick_rate is {tick_rate}, but must be from 10 to 10,000.")
        self.pack, self.tick_rate = pack, float(tick_rate)
        self._movement, self._turn, self._play, self._weapons = pack.movement, pack.turn, pack.play, pack.weapons
        self.level = level
        super().__init__(
            CrowdPoser(pack, self._make_rules(), self._play, {}), seed, first + np.arange(checked_count(count))
        )
        self._clock, self._announced = Clock(), self._state.linked
        clip_table = self._rules.clip_table
        layout = pack.compiled.set_names, list(pack.weapons), clip_table.layer_count, clip_table.duration.tobytes()
        self._made_for = {"pack": layout, "count of characters": self.count, "tick rate": self.tick_rate}

    @property
    def tick(self) -> int:
        return self._state.tick

    @property
    def time(self) -> float:
        return self._state.tick / self.tick_rate

    def advance(self, dt: float, inputs: Inputs = NO_INPUTS) -> Events:
        """Run as many ticks as `dt` seconds complete. The remainder, and any press in it, goes to the next call."""
        self._clock, ticks = self._clock.advanced(dt, self.tick_rate, self._tick_inputs(inputs))
        return self._run(ticks)

    def step(self, inputs: Inputs = NO_INPUTS) -> Events:
        """Run exactly one tick. The aim is the one at its end; the rest holds from its start."""
        return self._run([self._tick_inputs(inputs)])

    def place(
        self,
        inputs: Inputs = NO_INPUTS,
        position: ArrayLike | None = None,
        body_yaw: ArrayLike | None = None,
        who: Who = None,
    ) -> None:
        """Stand these characters at rest, with no time passing and no blend: for a spawn or a teleport.

        They stay where they are, and their legs face the aim, unless told otherwise.
        """
        state, count = self._state, self.count
        spot = state.move.position if position is None else checked_point("position", position, count)
        facing = None if body_yaw is None else checked_values("body_yaw", body_yaw, count)
        inputs_now, phase = self._tick_inputs(inputs), state.locomotion.idle_phase
        new = placed(self._rules, inputs_now, state.tick, state.linked, spot, state.weapons, phase, facing)
        new = replace(new, ahead=state.ahead, present=state.present)
        self._state = spliced(state, new, self._mask(who), self._rules)

    def pose(self, travel: bool = True) -> Pose:
        """Local transforms, with the travel on the root bone or the hips; without it, at the origin aiming at yaw 0."""
        state, pose, writer = self._state, self._compose().pose, self.pack.compiled.travel
        if travel:
            return writer.carried(pose, state.body_yaw, state.move.position)
        return writer.carried(pose, -state.turn.offset, np.zeros((3, 1)))

    def model_pose(self) -> ModelPose:
        """Every joint in the world. Positions have 64 bits, for large worlds, where those of `pose` have 32."""
        return self.pack.compiled.travel.in_world(self._compose().pose, self._state.body_yaw, self._state.move.position)

    def muzzle(self) -> tuple[Floats, Floats] | None:
        """Where each muzzle is in the world, and which way it points. None while no one holds an aim grid."""
        return self._poser.muzzle(self._state, self._compose())

    def status(self) -> Status:
        return read_status(self._state, self._rules, self.pack.compiled.set_names)

    def playing(self, character: int = 0) -> list[Playing]:
        """The clips in the pose, each with its time and weight."""
        return playing(self.pack.compiled, self._state.locomotion, self._one(character), self._state.now)

    def aim_weights(self, character: int = 0) -> tuple[str, Floats] | None:
        """The grid that counts most, and the weight of each of its poses."""
        composed, character = self._compose(), self._one(character)
        compiled = self.pack.compiled
        if compiled.aim is None or not composed.mix[:, character].any():
            return None
        number = int(np.argmax(composed.mix[:, character]))
        name, grid = compiled.grid_names[number], compiled.aim.grids[number]
        yaw, pitch = composed.aim[:, character : character + 1]
        return name, axis_weights(grid.yaws, grid.pitches, yaw, pitch, self._play.aim_blending)[:, 0]

    def link(self, set_name: str, who: Who = None) -> None:
        """Play another set, until a change of weapon links its own. The next events report it."""
        names = self.pack.compiled.set_names
        if set_name and set_name not in names:
            raise AimstrideError(f'the pack has no animation set "{set_name}".{did_you_mean(set_name, names)}')
        number = names.index(set_name) if set_name else len(names)
        self._state = replace(self._state, linked=np.where(self._mask(who), number, self._state.linked))

    def unlink(self, who: Who = None) -> None:
        """Play no set, which shows the reference pose."""
        self.link("", who)

    def override_layer(self, name: str, layer: Layer | None) -> None:
        """Have `layer(pose, status)` give this layer's pose, in place and facing -Y. None restores the built-in one.

        A layer named after a state blends in and out with it. The others, in order: `skeletal_controls` is the leg IK,
        `additives` the recovery from a landing, `aiming` all aiming and the kick, and `left_hand` the support hand.
        """
        if name not in LAYERS:
            hint = did_you_mean(name, LAYERS) or f" The layers are: {', '.join(LAYERS)}."
            raise AimstrideError(f'there is no layer "{name}".{hint}')
        layers = {each: own for each, own in (self._poser.layers | {name: layer}).items() if own is not None}
        self._poser = CrowdPoser(self.pack, self._rules, self._play, layers)
        self.configure()

    def play_montage(
        self,
        clip: str,
        slot: MontageSlot = "upper_body",
        who: Who = None,
        *,
        mask: Mapping[str, float] | None = None,
        rate: float = 1.0,
        blend_in: float = 0.15,
        blend_out: float = 0.25,
        weight: float = 1.0,
        hold_last_frame: bool = False,
    ) -> None:
        """Play a clip of the pack once, in place of what is in the slot. `mask` weights a bone and all below it.

        `upper_body` plays from the spine up and follows the aim grid, without the correction or the support hand.
        `additive` adds its difference from its first frame, under the aim. `full_body` covers everything.
        """
        if clip not in self.pack.clips:
            raise AimstrideError(f'the pack has no clip "{clip}".{did_you_mean(clip, self.pack.clips)}')
        for bone in mask or ():
            self.pack.body.skeleton.index(bone)
        cue = MontageCue(clip, slot, tuple((mask or {}).items()), rate, blend_in, blend_out, weight)
        seconds = np.inf if hold_last_frame else max(self.pack.clips[clip].duration / rate, blend_in + blend_out)
        montages = started(self._state.montages, cue, seconds, self._mask(who), self._state.now)
        self._state = replace(self._state, montages=montages)

    def stop_montage(self, slot: MontageSlot = "upper_body", who: Who = None) -> None:
        montages = stopped(self._state.montages, slot, self._mask(who), self._state.now)
        self._state = replace(self._state, montages=montages)

    def configure(
        self,
        movement: MovementSettings | None = None,
        turn: TurnSettings | None = None,
        play: PlaySettings | None = None,
        weapons: Mapping[str, Weapon] | None = None,
    ) -> None:
        """Change settings while playing. Weapons can be edited, but not added or taken away."""
        if weapons is not None and list(weapons) != list(self._weapons):
            raise AimstrideError(f"the weapons must stay {list(self._weapons)}. Make a new Simulation to change that.")
        self._movement, self._turn, self._play = movement or self._movement, turn or self._turn, play or self._play
        self._weapons = weapons or self._weapons
        self._rules = self._make_rules(leg_ik="skeletal_controls" not in self._poser.layers)
        self._poser = CrowdPoser(self.pack, self._rules, self._play, self._poser.layers)

    def save(self) -> Saved:
        """All history, as an object in memory. Nothing is copied."""
        return Saved(self._state, self._clock, self._announced, self._past, self._made_for)

    def restore(self, saved: Saved) -> None:
        """From this simulation, or from another with the same pack, count and tick rate."""
        for name, own in self._made_for.items():
            if saved.made_for[name] != own:
                raise AimstrideError(f"that state was saved with another {name}.")
        self._state, self._clock, self._announced = saved.state, saved.clock, saved.announced
        self._past, self._shown = saved.past, saved.state

    def _run(self, ticks: list[TickInputs]) -> Events:
        happened, fired, links = [], [], self._link_changes(self.time)
        for inputs in ticks:
            began = self.time
            self._remember()
            self._state, events = step(self._state, heeded(inputs, self._state), self._rules)
            happened.append(
                on_shared_clock(at_targets(events, self._state, self._poser), self._state.ahead, self.tick_rate)
            )
            if len(events.shots):
                fired.append((self._state, happened[-1].shots.character))
            links += self._link_changes(began)
        events = WeaponEvents.joined(happened)
        return Events(
            FiredShots.of(events.shots, partial(bullet_origins, fired, self._poser)), events.notices, tuple(links)
        )

    def _link_changes(self, time: float) -> list[LinkedLayerChanged]:
        linked, before = self._state.linked, self._announced
        if linked is before:
            return []
        self._announced, names = linked, (*self.pack.compiled.set_names, "")
        return [LinkedLayerChanged(who, names[linked[who]], time) for who in np.flatnonzero(linked != before).tolist()]

    def _compose(self) -> Composed:
        return self._poser.everyone(self._show())

    def _make_rules(self, leg_ik: bool = True) -> Rules:
        play = replace(self._play, push_off=self._play.push_off and leg_ik)  # the push is made with leg IK
        rules = self.pack.compiled.rules(self._weapons, self._movement, self._turn, play, self.tick_rate)
        return replace(rules, level=self.level)

    def _tick_inputs(self, inputs: Inputs) -> TickInputs:
        return check_inputs(inputs, self.count, self._rules.arsenal)
