"""Where a first-person camera goes: at the eye, outside the head, with the gun in view, and in ADS on its sights."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.maths.angles import FORWARD, RIGHT, UP
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import flattened, length, unit
from ....runtime.model.aim_grid import AimGrid
from ....runtime.model.body import Attachment, Body
from ....runtime.model.pose import ModelPose
from ....runtime.model.skeleton import OBJECT
from ....runtime.posing.kinematics import point_on, ray_of, to_model
from ....runtime.posing.proportions import head_height, standing_model
from ..holds.build import Build, Skin
from ..holds.eye import aiming_eye
from ..posing.measures import eye_point, from_standing, in_joint
from .gun import Gun

# These are shares of the body's height.
_CLEAR_OF_FACE = 0.008
_LEAST_RELIEF = 0.05  # from the camera to the rear sight
_BEHIND_MUZZLE = np.array([-0.03, -0.3, 0.105])  # right, ahead and up: a place from which any gun shows
_IN_VIEW = np.array([0.45, 0.36])  # of the view's half width: how far beside and under its middle the muzzle may be
FIELD_OF_VIEW = 90.0  # degrees across the first-person view of an engine's player
_AXES = np.array([RIGHT, FORWARD, UP], float)
_NORMALS = unit(np.array([way for way in product((-2, -1, 0, 1, 2), repeat=3) if any(way)], float).T)


@dataclass(frozen=True, eq=False)
class Sights:
    rear: Attachment
    blocked: float  # metres ahead of the rear sight that the model shuts the view for, as a solid scope does


def sights_of(gun: Gun, mount: Attachment) -> Sights:
    across, ahead, above = gun.surface - gun.sight[:, None]
    in_the_way = ahead[(abs(across) < 0.004) & (above > 0.001) & (above < 0.008)]
    position = mount.position + quaternions.rotate(mount.rotation, gun.sight)
    return Sights(Attachment(mount.joint, mount.rotation, position), float(in_the_way.max(initial=0.0)))


@dataclass(eq=False)
class Viewpoint:
    body: Body
    skin: Skin | None = None
    eye: Attachment | None = None  # with none, it is estimated
    sights: Mapping[str, Sights] = field(default_factory=dict)  # by animation set

    def __post_init__(self) -> None:
        self._head, self._height = self.body.humanoid.joints.get("head"), head_height(self.body)
        self._shifts: dict[tuple[AimGrid, float], Floats] = {}
        self._hands: dict[int, Floats] = {}  # their skin, in their own frames
        if self._head is None:
            return
        standing = standing_model(self.body)
        for hand in self.body.humanoid.either("hand"):
            if (skin := self._skin_of(hand)).size:
                self._hands[hand] = in_joint(standing, hand, skin)
        eye = eye_point(self.body, standing)[:, 0]
        with suppress(AimstrideError):  # it has no arms
            eye = aiming_eye(Build(self.body, self.skin), self._head, "right")
        eye = eye if self.eye is None else ray_of(standing, self.eye)[0][:, 0]
        points = np.hstack([eye[:, None], self._skin_of(self._head)])
        joint = standing.positions[:, self._head]
        self._eye = eye - joint[:, 0]
        self._extents = (_NORMALS.T @ (points - joint)).max(axis=1) + _CLEAR_OF_FACE * self._height

    def _skin_of(self, joint: int) -> Floats:
        if self.skin is None:
            return np.zeros((3, 0))
        return self.skin.points[:, np.isin(self.skin.joints, self.body.skeleton.subtree(joint))]

    def at_eye(self, model: ModelPose) -> Floats:
        if self._head is None:
            return model.positions[:, OBJECT, 0] + self._height * UP
        turn = from_standing(self.body, model, self._head)[:, 0]
        return model.positions[:, self._head, 0] + quaternions.rotate(turn, self._eye)

    def outside_head(self, model: ModelPose, point: Floats, forward: Floats) -> Floats:
        """The point, moved along the view until the head's convex hull is behind it."""
        if self._head is None:
            return point
        undo = quaternions.inverse(from_standing(self.body, model, self._head)[:, 0])
        room = self._extents - quaternions.rotate(undo, point - model.positions[:, self._head, 0]) @ _NORMALS
        pace = quaternions.rotate(undo, forward) @ _NORMALS
        leaves = (room[pace > 1e-6] / pace[pace > 1e-6]).min()
        meets_it = (room - leaves * pace).min() > -1e-6
        return point + forward * max(float(leaves), 0.0) * meets_it

    def on_sights(self, model: ModelPose, sights: Sights, forward: Floats) -> Floats:
        """On the sight line, as far behind the rear sight as the eye is."""
        rear = point_on(model, sights.rear.joint, sights.rear.position)[:, 0]
        return rear - forward * max(float((rear - self.at_eye(model)) @ forward), _LEAST_RELIEF * self._height)

    def in_the_way(self, model: ModelPose, sights: Sights, point: Floats, forward: Floats) -> float:
        """How far ahead of a point on the sight line the view is shut by a solid scope or by the body itself.

        Where the head cannot get to the sight line, that runs back through the chest, and through oversized fists.
        """
        rear = point_on(model, sights.rear.joint, sights.rear.position)[:, 0]
        astray = length(flattened(rear - self.at_eye(model), forward)) > _LEAST_RELIEF * self._height
        if not (astray or sights.blocked):
            return 0.0
        ends = [rear + (sights.blocked or -2 * _CLEAR_OF_FACE * self._height) * forward]
        gun = quaternions.multiply(model.rotations[:, sights.rear.joint, 0], sights.rear.rotation)
        up = quaternions.rotate(gun, UP)
        for joint, points in self._hands.items():
            fist = point_on(model, joint, points)
            if sights.blocked or (up @ fist).max() > up @ rear + _CLEAR_OF_FACE * self._height:
                ends.append(fist[:, np.argmax(forward @ fist)])
        return max([0.0, *(float((end - point) @ forward) for end in ends)])

    def shift(self, grid: AimGrid, field_of_view: float) -> Floats:
        """Right, ahead and up from the eye, to where the muzzle shows in this grid's base pose. For a person, zero."""
        if (grid, field_of_view) not in self._shifts:
            model = to_model(self.body.skeleton, grid.base)
            eye, muzzle = self.at_eye(model), ray_of(model, grid.muzzle)[0][:, 0]
            limits = _IN_VIEW * np.tan(np.radians(field_of_view / 2))

            def shows(shift: Floats) -> bool:
                right, ahead, up = _AXES @ (muzzle - self.outside_head(model, eye + shift @ _AXES, FORWARD))
                return bool((np.abs([right, up]) < limits * ahead).all())

            over_gun = _AXES @ (muzzle - eye) + _BEHIND_MUZZLE * self._height
            shifts = np.outer(np.linspace(0, 1, 41), over_gun)
            self._shifts[grid, field_of_view] = next(filter(shows, shifts), shifts[-1]) * grid.has_muzzle
        return self._shifts[grid, field_of_view]

    def table(self, grids: Mapping[str, Mapping[str, AimGrid]]) -> dict[str, Any]:
        """Plain numbers for an engine's camera, in the joints' own frames. `grids` is by set, then by stance."""
        head, eye, hull = OBJECT, self._height * UP, np.zeros((4, 0))
        if self._head is not None:
            undo = quaternions.inverse(standing_model(self.body).rotations[:, self._head])
            head, eye = self._head, quaternions.rotate(undo[:, 0], self._eye)
            hull = np.vstack([quaternions.rotate(undo, _NORMALS), self._extents])
        sets: dict[str, dict[str, Any]] = {name: {} for name in grids}
        for name, own in grids.items():
            if "hip" in own:
                sets[name]["shift"] = self.shift(own["hip"], FIELD_OF_VIEW).tolist()
            if (sights := self.sights.get(name)) and (grid := own.get("ads") or own.get("hip")):
                model = to_model(self.body.skeleton, grid.base)
                forward = ray_of(model, grid.muzzle)[1][:, 0]
                point = self.outside_head(model, self.on_sights(model, sights, forward), forward)
                sets[name]["sights"] = {
                    "joint": int(sights.rear.joint),
                    "rear": sights.rear.position.tolist(),
                    "in_the_way": self.in_the_way(model, sights, point, forward),
                }
        top = self._height if self.skin is None else float(self.skin.points[2].max(initial=self._height))
        found = {"top": top, "head": int(head), "eye": eye.tolist(), "hull": hull.T.round(5).tolist(), "sets": sets}
        return found | {"height": self._height, "relief": _LEAST_RELIEF * self._height, "field_of_view": FIELD_OF_VIEW}
