"""What only tests need to know of the mannequin."""

import numpy as np

from aimstride.addon.offline.mannequin.skeleton import MUZZLES, WEAPON_BONE, mannequin_body
from aimstride.runtime.maths import quaternions
from aimstride.runtime.model.body import Attachment


def mannequin_muzzle(gun="rifle"):
    joint = mannequin_body().skeleton.index(WEAPON_BONE)
    return Attachment(joint, quaternions.identity(), np.array(MUZZLES[gun], np.float32))
