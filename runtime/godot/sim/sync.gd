extends RefCounted
## Finds the time at which to enter a clip, so that its feet match those of the clip before.
## A foot is given as its x, y and lift.

const ClipTable := preload("clip_table.gd")

const CANDIDATES := 24
const LIFT_SEEN := 0.04  # metres: higher than this, a foot is simply "up"
const LIFT_WEIGHT := 8.0
const FLIGHT_WEIGHT := 100.0
const DELAYS := 9
const DELAY := 0.05  # seconds from each to the next
const DELAY_WEIGHT := 0.2


## The time at which `follower` is as far between the same two markers as `leader` is.
static func synced_time(table: ClipTable, leader: int, leader_time: float, follower: int) -> float:
	var first := table.phase.low[follower]
	return table.phase.time(follower, first + fposmod(table.phase.value(leader, leader_time) - first, 1.0))


## With no markers to go by: the time at which the clip's feet are most like these.
## The `grounded` get a time with a foot down, and staying down, since nobody sets off or turns in mid-air.
static func matched_time(table: ClipTable, clip: int, left: Vector3, right: Vector3, grounded: bool) -> float:
	var best := 0.0
	var least := INF
	for candidate in CANDIDATES:
		var time := float(candidate) / CANDIDATES * table.duration[clip]
		var frame := table.frame(clip, time)
		var cost := _cost(table, frame, left, right)
		if grounded and cost < least:
			var next := table.frame(clip, float((candidate + 1) % CANDIDATES) / CANDIDATES * table.duration[clip])
			cost += (_clearance(table, frame) + _clearance(table, next)) * FLIGHT_WEIGHT
		if cost < least:
			least = cost
			best = time
	return best


## For a stop or pivot: the clip or its mirror image, at `time` or a little later, whichever is most on these feet.
## Entered later, it waits on locked feet for the body to brake. A run does so only for want of a mirror.
## Gives the clip and the time.
static func matched_entry(
	table: ClipTable, clip: int, time: float, left: Vector3, right: Vector3, speed: float, locking: bool
) -> Array:
	var waits := locking and (speed < ClipTable.FASTEST_WALK * sqrt(table.leg_length) or table.mirror[clip] == clip)
	var best := []
	var least := INF
	for each: int in [clip, table.mirror[clip]]:
		for number in DELAYS if waits else 1:
			var delay := number * DELAY
			var at := clampf(time + delay + (table.zero[each] - table.zero[clip]), 0.0, table.exit[each])
			var cost := _cost(table, table.frame(each, at), left, right) + (delay * speed * speed) ** 2 * DELAY_WEIGHT
			if cost < least:
				least = cost
				best = [each, at]
	return best


static func _clearance(table: ClipTable, frame: float) -> float:
	return minf(table.foot_at(frame, 0).w, table.foot_at(frame, 1).w)


static func _cost(table: ClipTable, frame: float, left: Vector3, right: Vector3) -> float:
	return _apart(table.foot_at(frame, 0), left) + _apart(table.foot_at(frame, 1), right)


static func _apart(own: Vector4, foot: Vector3) -> float:
	var raised := (minf(own.w, LIFT_SEEN) - minf(foot.z, LIFT_SEEN)) * LIFT_WEIGHT
	return Vector3(own.x - foot.x, own.y - foot.y, raised).length_squared()
