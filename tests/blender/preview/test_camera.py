"""The settings of the preview's cameras."""

import pytest

from aimstride.addon.offline.guns.viewpoint import Viewpoint
from aimstride.addon.offline.preview_settings import PreviewSettings
from aimstride.addon.preview.camera import first_person, third_person
from aimstride.addon.preview.controller import Controller
from aimstride.runtime import Simulation
from tests.runtime.packs import mannequin_pack


def test_field_of_view_eye_offset_and_shoulder_move_the_camera():
    simulation = Simulation(mannequin_pack())
    status, viewpoint = simulation.status(), Viewpoint(simulation.pack.body)

    def at_eye(**settings):
        return first_person(simulation, status, PreviewSettings(**settings), viewpoint, 0.0)

    assert at_eye(field_of_view=60.0).lens == pytest.approx(at_eye().lens * 3**0.5)
    moved = at_eye(eye_offset=(0.05, 0.3, 0.02)).position - at_eye(eye_offset=(0.0, 0.2, 0.0)).position
    assert moved == pytest.approx((-0.05, -0.1, 0.02), abs=1e-5)  # right is -X, and ahead is -Y
    right, centre, left = (
        third_person(simulation, status, PreviewSettings(shoulder=side)).position[0]
        for side in ("right", "centre", "left")
    )
    assert right < -0.3 and centre == pytest.approx(0, abs=1e-6) and left == pytest.approx(-right)


@pytest.mark.parametrize(("camera", "rise"), [("first_person", 0.6), ("third_person", 0.0)])
def test_only_the_eye_leaves_the_ground_with_the_movement(camera, rise):
    controller = Controller(mannequin_pack(), 30.0, PreviewSettings(camera=camera))
    before = controller.camera().position[2]
    controller.press("jump")
    for _ in range(round(0.18 * controller.simulation.tick_rate)):
        controller.tick()
    assert controller.camera().position[2] - before == pytest.approx(rise, abs=0.12)
