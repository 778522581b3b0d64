"""Levels of convex blocks, answered by clipping each ray against their planes. As in a physics engine, a ray that
starts inside a block does not hit it. And the figures of a walk over one, from nothing but joints in the world."""

import numpy as np

from aimstride.addon.offline.course import FACES, Block

from .foot_slide import step_slides

FLOOR = Block("Floor", (-200, -200, -1), (200, 200, 0))


def planes_of(blocks):
    """Each is a `Block`, or its eight corners. Gives normals `(blocks, 6, 3)` and offsets `(blocks, 6, 1)`."""
    corners = np.array([each.corners() if isinstance(each, Block) else each for each in blocks])
    a, b, c, d = (corners[:, list(column)] for column in zip(*FACES, strict=True))
    normals = np.cross(c - a, d - b)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return normals, (normals * a).sum(axis=-1)[..., None]


def block_level(blocks):
    normals, offsets = planes_of(blocks)

    def level(origins, directions, reaches):
        def along(vectors):  # not a matrix product, whose rounding depends on the number of rays
            return sum(normals[..., axis, None] * vectors[axis] for axis in range(3))

        outside, closing = along(origins) - offsets, -along(directions)
        times = _times(outside, closing)
        entries = np.where(closing >= 0, times, -np.inf)
        enter, leave = entries.max(axis=1), np.where(closing < 0, times, np.inf).min(axis=1)
        enter = np.where((enter >= 0) & (enter <= leave) & (enter <= reaches), enter, np.inf)
        first, rays = enter.argmin(axis=0), np.arange(len(reaches))
        return enter[first, rays], normals[first, entries.argmax(axis=1)[first, rays]].T

    return level


def _times(outside, closing):
    return np.where(closing == 0, np.where(outside > 0, np.inf, -np.inf), outside / np.where(closing == 0, 1, closing))


def ramp(degrees, start=1.5, run=6.0):
    """Rising ahead of a character at yaw 0, to a deck."""
    rise = run * np.tan(np.radians(degrees))
    deck = Block("Deck", (-9, -start - run - 30, -1), (9, -start - run, rise))
    return [FLOOR, Block("Ramp", (-9, -start - run, -1), (9, -start, rise), rise), deck]


def stairs(start=1.5, steps=10, riser=0.16, tread=0.30, down=False):
    if down:
        return [
            Block("Stair", (-9, -start - n * tread - 99 * (n == steps), -9), (9, 9, -n * riser))
            for n in range(steps + 1)
        ]
    return [FLOOR, *(Block("Stair", (-9, -99, -1), (9, -start - n * tread, (n + 1) * riser)) for n in range(steps))]


def wall(distance=3.0, thickness=0.2):
    return [FLOOR, Block("Wall", (-50, -distance - thickness, -1), (50, -distance, 3))]


def ground_under(level, points):
    """For points `(3, M)`: the height of what is under a spot 40 cm above each."""
    origins = points + np.array([[0], [0], [0.4]])
    down = np.broadcast_to([[0.0], [0.0], [-1.0]], origins.shape)
    return origins[2] - level(origins, down, np.full(origins.shape[1], 50.0))[0]


def walk_figures(level, feet, standing, hips, rate):
    """`feet` is `(2 feet, 3 points, 3, frames)`: heel, ankle and ball. `standing` are their heights on flat ground."""
    clear = np.array([[point[2] - ground_under(level, point) for point in foot] for foot in feet]) - standing[..., None]
    slides = [
        slide
        for foot, heights in zip(feet, clear, strict=True)
        for slide in step_slides([np.array([*p[:2], h]).T for p, h in zip(foot, heights, strict=True)], (0, 0, 0))
    ]
    clear = clear[:, 1:]
    return {
        "sunk": -clear.min(),
        "lower hovers": clear.min(axis=(0, 1)).max(),
        "either hovers": clear.min(axis=1).max(),
        "hips": abs(np.diff(hips, 2)).max() * rate**2,
        "slide": np.percentile(slides, 90) if slides else 0.0,
    }


def random_blocks(random):
    """A walled yard of crates, ramps of any slope and slabs overhead, turned every way and overlapping."""
    sides = [((-7, -7), (-6, 7)), ((6, -7), (7, 7)), ((-7, -7), (7, -6)), ((-7, 6), (7, 7))]
    blocks = [FLOOR, *(Block("Side", (*low, -1), (*high, 20)) for low, high in sides)]
    for _ in range(14):
        (width, depth), top, turn = random.uniform(0.05, 1.5, 2), random.uniform(0.1, 2.5), random.uniform(0, 7)
        bottom, fall = [(-1, 0), (-1, top), (top - 0.1, 0)][random.integers(3)]
        corners = Block("", (-width, -depth, bottom), (width, depth, top), fall).corners()
        spin = [[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0], [0, 0, 1]]
        blocks.append(corners @ spin + [*random.uniform(-5, 5, 2), 0])
    return blocks


def triangles_of(blocks):
    """Vertices `(V, 3)`, and triangles `(T, 3)` that index them."""
    halves = np.array([half for a, b, c, d in FACES for half in ((a, b, c), (a, c, d))])
    vertices = np.concatenate([block.corners() for block in blocks])
    return vertices, np.concatenate([halves + 8 * number for number in range(len(blocks))])
