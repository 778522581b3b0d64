extends RefCounted
## Which of the four directions' clips to play.

enum { FORWARD, BACKWARD, LEFT, RIGHT }

const NO_DIRECTION := -1
const DEAD_ZONE := 10.0
# With no clips for a side, forward and backward share it. A plain strafe stays as it was.
const LEAVE_FORWARD := 115.0
const LEAVE_BACKWARD := 80.0


## The direction for travel at `angle` degrees to the right. Forward and backward have a wider range once chosen.
static func cardinal_of(angle: float, previous: int, has_side: bool) -> int:
	var size := absf(angle)
	if not has_side:
		return BACKWARD if size > (LEAVE_BACKWARD if previous == BACKWARD else LEAVE_FORWARD) else FORWARD
	if size <= (45.0 + 2.0 * DEAD_ZONE if previous == FORWARD else 45.0 + DEAD_ZONE):
		return FORWARD
	if size >= (135.0 - 2.0 * DEAD_ZONE if previous == BACKWARD else 135.0 - DEAD_ZONE):
		return BACKWARD
	return RIGHT if angle > 0.0 else LEFT
