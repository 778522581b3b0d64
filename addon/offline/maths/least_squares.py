"""Gauss-Newton descent for many small problems at once, with slopes by finite differences."""

from collections.abc import Callable

import numpy as np

from ....runtime.maths.arrays import Bools, Floats

STEP_SIZES = np.array([1.0, 0.5, 0.2, 0.05, 0.01, 0.0])
PROBE_STEP = 1e-3


def improve(residuals: Callable[[Floats], Floats], tries: Floats) -> tuple[Floats, Bools]:
    """One step from `tries`, `(unknowns, problems)`, at whichever of a few sizes does best, and whether it gained.

    `residuals` takes `(unknowns, problems, options)` and gives `(problems, residuals, options)`. They must include
    each unknown itself, which keeps the step finite.
    """
    nudges = np.column_stack([np.zeros(len(tries)), np.eye(len(tries)) * PROBE_STEP])
    nudged = residuals(tries[:, :, None] + nudges[:, None])
    here, slopes = nudged[:, :, :1], (nudged[:, :, 1:] - nudged[:, :, :1]) / PROBE_STEP
    across = slopes.transpose(0, 2, 1)
    step = -np.linalg.solve(across @ slopes, across @ here)[:, :, 0].T
    options = tries[:, :, None] + step[:, :, None] * STEP_SIZES
    costs = (residuals(options) ** 2).sum(axis=1)
    best = costs.argmin(axis=1)
    return options[:, np.arange(len(best)), best], costs.min(axis=1) < costs[:, -1] * 0.999 - 1e-4
