"""One crowd that stops, pivots, swerves and jumps at every phase of the stride, in all directions."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from aimstride.addon.offline.posing.feet import foot_points
from aimstride.runtime import Inputs, Simulation
from aimstride.runtime.maths import vectors
from aimstride.runtime.model.body import SIDES
from aimstride.runtime.posing.kinematics import to_model
from tests.oracles.foot_slide import PLANTED, step_slides

FPS, TICKS_A_FRAME, FRAMES = 30, 2, 90
RUN_UP, STRIDE = 1.0, {"jog": 0.72, "walk": 1.08, "crouch": 1.08}  # seconds
SECOND_PUSH = {"stop": None, "pivot": 180, "swerve": 90, "jump": 0}  # degrees from the first
KNEE_LIMIT, THIGH_LIMIT, HIPS_LIMIT, LIMITS_LEG = 1100.0, 800.0, 40.0, 0.85
LEAST_GAP = 0.06  # of the leg, between the lines of two legs' bones


def manoeuvres(moves=tuple(SECOND_PUSH), gaits=tuple(STRIDE), directions=8, phases=6):
    """Each is a move, a gait, a direction in degrees, and the time at which the move begins."""
    return [
        (move, gait, 360 * way / directions, RUN_UP + STRIDE[gait] * (phase + way / directions) / phases)
        for move, gait, way, phase in product(moves, gaits, range(directions), range(phases))
    ]


def hops(pack, cases, played):
    """Which cases fly in a walk that does not by itself, and which leave a foot that going on would have kept down."""
    runs = sorted({case[1:3] for case in cases})
    standing = play(pack, [("stop", *run, np.inf) for run in runs]).down()[..., [runs.index(c[1:3]) for c in cases]]
    frames, flying = np.arange(FRAMES)[:, None] - np.ceil([FPS * case[3] for case in cases]), ~played.down().any(axis=0)
    walks = np.array([case[1] != "jog" for case in cases]) & standing.any(axis=0)[FPS:].all(axis=0)
    stays = (standing | (frames < -1) | (frames > 2)).all(axis=1).any(axis=0)
    return walks & (flying & (frames >= 0)).any(axis=0), stays & (flying & (frames >= 0) & (frames < 2)).any(axis=0)


def inputs_at(cases, time):
    move, gait, way, begins = map(np.array, zip(*cases, strict=True))
    begun = time >= begins
    angle = np.radians(way + begun * np.array([SECOND_PUSH[each] or 0 for each in move]))
    push = np.array([np.sin(angle), np.cos(angle)]) * (time >= 0.1) * ~(begun & (move == "stop"))
    return Inputs(push, walk=gait == "walk", crouch=gait == "crouch", jump=begun & (move == "jump"))


@dataclass
class Played:
    """Frames are on the second-last axis, and characters on the last."""

    body: object
    joints: np.ndarray  # (3, joints, F, N), in the world
    feet: np.ndarray  # (3, heel ankle and ball, 2 feet, F, N)
    airborne: np.ndarray
    fps: float = FPS

    def _bones(self):
        legs = self.body.humanoid.legs()
        hip, knee, ankle = (self.joints[:, [getattr(leg, part) for leg in legs]] for part in ("upper", "lower", "end"))
        return knee - hip, ankle - knee

    def _for_usual_leg(self):
        return self.fps * min(np.sqrt(self.body.leg_length / LIMITS_LEG), 1.0)

    def knee_speeds(self):
        """Degrees a second of the faster knee, as if the leg were no shorter than the one that the limits are for."""
        return abs(np.diff(vectors.angle_between(*self._bones()), axis=1)).max(axis=0) * self._for_usual_leg()

    def thigh_speeds(self):
        thighs = self._bones()[0]
        return vectors.angle_between(thighs[:, :, 1:], thighs[:, :, :-1]).max(axis=0) * self._for_usual_leg()

    def hips_accelerations(self):
        """Vertical, over each three frames on the ground."""
        grounded = ~(self.airborne[2:] | self.airborne[1:-1] | self.airborne[:-2])
        return abs(np.diff(self.joints[2, self.body.humanoid.joints["hips"]], 2, axis=0)) * self.fps**2 * grounded

    def leg_gaps(self):
        """Shares of the leg between the two legs' bones, from mid-thigh down."""
        (thighs, shins), along = self._bones(), np.linspace(0, 1, 7)[:, None, None, None, None]
        knees = self.joints[:, self.body.humanoid.either("shin")]
        left, right = np.concatenate([knees - thighs * along[::2] / 2, knees + shins * along]).transpose(2, 1, 0, 3, 4)
        gaps = [vectors.length(right - point[:, None]).min(axis=0) for point in left.swapaxes(0, 1)]
        return np.min(gaps, axis=0) / self.body.leg_length

    def ankle_flexions(self):
        """Degrees by which each shin tips further over its sole than on the first frame of a character who stands."""
        angles = vectors.angle_between(-self._bones()[1], self.feet[:, 2] - self.feet[:, 0])
        return angles[:, :1].max(axis=2, keepdims=True) - angles

    def _floors(self):
        standing = to_model(self.body.skeleton, self.body.standing)
        return np.array([foot_points(self.body, standing, side)[2, :, 0] for side in SIDES])

    def down(self):
        """`(2 feet, F, N)`: whether heel, ankle or ball is at its planted height."""
        return (self.feet[2] - self._floors().T[..., None, None]).min(axis=0) <= PLANTED

    def slides(self):
        """For each character, the metres that each step slides."""
        floors = self._floors()
        return [
            [slide for tracks, floor in zip(feet, floors, strict=True) for slide in step_slides(tracks, floor)]
            for feet in self.feet.transpose(4, 2, 1, 3, 0).tolist()
        ]

    def ninetieth_slide(self):
        return np.percentile(np.concatenate(self.slides()), 90)


def frames_of(pack, cases, settings=None):
    """Yields the simulation at each frame."""
    simulation = Simulation(pack, len(cases))
    simulation.configure(play=settings)
    simulation.place(inputs_at(cases, 0.0))
    for frame in range(FRAMES):
        inputs = inputs_at(cases, frame / FPS)
        for _ in range(TICKS_A_FRAME):
            simulation.step(inputs)
        yield simulation


def play(pack, cases, settings=None):
    joints, feet, airborne = [], [], []
    for simulation in frames_of(pack, cases, settings):
        model = simulation.model_pose()
        joints.append(model.positions)
        feet.append(np.stack([foot_points(pack.body, model, side) for side in SIDES], axis=2))
        airborne.append(simulation.status().position[2] > 0)
    return Played(pack.body, np.stack(joints, axis=2), np.stack(feet, axis=3), np.array(airborne))
