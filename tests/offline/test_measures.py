from dataclasses import replace

import pytest

from aimstride.addon.offline.mannequin.holds import hold_pose
from aimstride.addon.offline.mannequin.skeleton import RIGHT_EYE, mannequin_body, mannequin_eye
from aimstride.addon.offline.posing.measures import eye_height, eye_point
from aimstride.runtime.maths.vectors import length
from aimstride.runtime.posing.kinematics import ray_of, to_model

BODY = mannequin_body()


def test_the_estimated_eye_follows_the_modelled_one_as_the_head_turns():
    model = to_model(BODY.skeleton, hold_pose("rifle", ads=True))
    gap = length(eye_point(BODY, model) - ray_of(model, mannequin_eye())[0])
    assert gap == pytest.approx(abs(RIGHT_EYE[0]), abs=0.005)  # one is between the eyes, and the other the right eye
    assert eye_height(BODY) == pytest.approx(RIGHT_EYE[2], abs=0.015)


def test_with_no_head_the_eye_is_at_the_highest_joint():
    joints = {role: joint for role, joint in BODY.humanoid.joints.items() if role != "head"}
    headless = replace(BODY, humanoid=replace(BODY.humanoid, joints=joints))
    assert eye_height(headless) == pytest.approx(to_model(BODY.skeleton, BODY.standing).positions[2].max())
