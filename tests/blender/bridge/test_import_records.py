"""What an imported action remembers opens whole, from a released version and with a field that is wrong."""

import json

import bpy
import pytest

from aimstride.addon.bridge.rig.home import IMPORTED
from aimstride.addon.bridge.stored.imported_clips import imported_names, imported_rate

RELEASED = {"format": 1, "file": "walk.fbx", "rate": 30, "keys": "ab", "source": "cd", "clips": ["Walk", "Run"]}


@pytest.mark.parametrize(("change", "rate"), [({}, 30.0), ({"source": None}, 30.0), ({"rate": "fast"}, None)])
def test_an_odd_field_loses_only_itself(change, rate):
    action = bpy.data.actions.new("Walk")
    action[IMPORTED] = json.dumps(RELEASED | change)
    assert (imported_rate(action), imported_names(action)) == (rate, ("Walk", "Run"))
