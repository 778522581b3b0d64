extends RefCounted
## The world around a character. The runtime asks with rays, and the host answers.
##
## A level is a `func(origin: Vector3, direction: Vector3, reach: float) -> Vector4`, in the runtime's axes. It gives
## `MISS`, or the first hit within reach: its unit normal, facing the ray, and as `w` the metres to it.

const MISS := Vector4(0, 0, 0, INF)

var level := Callable()


## A ray with no reach is not sent to the level.
func cast(origin: Vector3, direction: Vector3, reach: float) -> Vector4:
	return level.call(origin, direction, reach) if reach > 0.0 and level else MISS
