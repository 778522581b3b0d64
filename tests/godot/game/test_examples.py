"""The course with its player, and the multiplayer example."""

import json
import socket
from pathlib import Path

import pytest

from tests.godot.game.game import printed_by

pytestmark = pytest.mark.slow


def found_in(printed):
    return json.loads(printed.partition("FOUND ")[2].splitlines()[0])


def test_keys_and_a_gamepad_run_and_hit_what_is_under_the_crosshair_in_both_views(game):
    game.add_scene("controls", Path(__file__).with_name("controls.gd"))
    found = found_in(game.run(*game.editor, "controls.tscn", "--fixed-fps", "60"))
    assert found["hits"] == [1, 2] and found["weapon"] == "pistol"
    assert found["rises"] == pytest.approx([0, 0.6], abs=0.15)  # only the eye does not wait for a jump's push
    assert min(found["by_key"], found["by_stick"]) > 1.5 and found["turned"] == pytest.approx(50, abs=4)


def test_a_late_joiner_sees_what_the_server_does(game):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        command = *game.editor, "peer.tscn", "--max-fps", "60", "--", str(free.getsockname()[1])
    game.add_scene("peer", Path(__file__).with_name("peer.gd"))
    with game.start(*command) as server:
        try:
            assert "READY\n" in iter(server.stdout.readline, "")
            joiner, host = found_in(game.run(*command)), found_in(printed_by(server))
        finally:
            server.kill()
    assert host[0][:3] == ["pistol", "Crouch", True] and host[1][4] > 0.5 and host[1][5] == pytest.approx(-40)
    for there, here in zip(host, joiner, strict=True):
        assert here[:3] == there[:3] and here[3:] == pytest.approx(there[3:], abs=0.01)


def test_the_editor_shows_a_pose_and_settings_and_warnings_without_a_word(game):
    game.add_scene("editing", Path(__file__).with_name("editing.gd"))
    found = found_in(game.run(*game.editor, "--editor", "editing.tscn", "--quit-after", "600"))
    assert found["weapons"].startswith("rifle,pistol,") and found["usual"] == pytest.approx(4, abs=0.5)
    assert found["guns"] == [[True, False], [False, True]] and found["crouch sinks"] > 0.2
    assert found["changed"] == {"movement/jog_speed": 5} and found["reverted"] == {} and found["saved at rest"]
    assert found["warnings"][0] == [] and "no pack" in found["warnings"][1][0]
