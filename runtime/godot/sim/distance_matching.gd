extends RefCounted
## Play rates that make a clip cover the ground that the character does.

const CurveTable := preload("parts/curve_table.gd")

const SLOWEST_CYCLE := 0.8  # Lyra's rates
const FASTEST_CYCLE := 1.2
const SHORTEST_STRIDE := 0.2
const SLOWEST_ADVANCE := 0.2
const FASTEST_MATCH := 3.0
const FASTEST := 4.0


## For starts, and pivots on the way out: the clip moves on by `distance`.
static func advance_rate(curves: CurveTable, clip: int, time: float, distance: float, dt: float) -> float:
	var ahead := curves.time(clip, curves.value(clip, time) + distance)
	return clampf((ahead - time) / dt, SLOWEST_ADVANCE, FASTEST_MATCH)


## For stops, pivots on the way in, and landings: show the frame that has `remaining` still to go.
static func approach_rate(curves: CurveTable, clip: int, time: float, remaining: float, dt: float) -> float:
	return clampf((curves.time(clip, -remaining) - time) / dt, 0.0, FASTEST_MATCH)


## The stride scale for `pace` times the clip's own speed. It takes most of the difference.
static func stride_for(pace: float, longest: float, stride_warping: bool) -> float:
	if not stride_warping:
		return 1.0
	return clampf(pace / clampf(pow(pace, 1.0 / 3.0), SLOWEST_CYCLE, FASTEST_CYCLE), SHORTEST_STRIDE, longest)


## The play rate that takes the rest.
static func rate_for(pace: float, stride: float, stride_warping: bool) -> float:
	return clampf(pace / stride, SLOWEST_CYCLE if stride_warping else SLOWEST_CYCLE / 2.0, FASTEST)
