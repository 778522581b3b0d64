"""Sizes past which input is refused at once, instead of exhausting time or memory."""

MAX_FRAMES = 200_000  # in one clip
MAX_JOINTS = 5_000
MAX_JOINT_FRAMES = 50_000_000  # joints times frames, in one clip
MAX_GRID_SIDE = 33  # columns or rows of an aim grid
MAX_SCENARIO_SECONDS = 3_600.0
MAX_CHARACTERS = 1_000_000
MAX_SETTINGS_BYTES = 2 * 2**20  # a recipe or a weapon
MAX_TEXT_BYTES = 16 * 2**20  # a scenario, which may hold a recorded hour
MAX_SIDECAR_BYTES = 256 * 2**20
MAX_PACK_BYTES = 2 * 2**30  # unpacked
MAX_NESTING = 32
