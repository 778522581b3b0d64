import pytest

from aimstride.addon.offline.guns.presets import guess_preset


@pytest.mark.parametrize(
    ("kind", "file", "parts", "preset", "clue"),
    [
        ("long", "SK_AssaultShotgun.fbx", [], "shotgun", "SK_AssaultShotgun.fbx"),
        ("long", "rifle.glb", ["Bolt", "SniperRifle"], "sniper", "SniperRifle"),
        ("long", "fn-P90.obj", [], "smg", "fn-P90.obj"),
        ("pistol", "Sub Machine Gun", [], "smg", "Sub Machine Gun"),
        ("long", "gun.glb", ["Sniper_Scope", "Shotgun shell"], "rifle", ""),
        ("long", "ak47.glb", ["Burst_Selector"], "rifle", "ak47.glb"),
        ("pistol", "assault_pistol.glb", [], "pistol", ""),
        ("long", "bumpy_spasm.glb", [], "rifle", ""),
    ],
)
def test_a_gun_fires_as_its_name_says(kind, file, parts, preset, clue):
    assert guess_preset(kind, file, parts) == (preset, clue)
