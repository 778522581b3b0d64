import bpy
import pytest

from aimstride.addon import registration


@pytest.fixture(scope="session", autouse=True)
def addon():
    registration.register()


@pytest.fixture(autouse=True)
def empty_file():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
