extends RefCounted
## The frames that make up a pose, with weights that sum to 1.
##
## Entry 0 is the playing clip's. Up to `shown` come the clips that it follows. Up to `count` comes a landing's
## recovery, which is added as its difference from its own last frame.

const ClipTable := preload("clip_table.gd")
const Landing := preload("parts/landing.gd")
const LocomotionState := preload("locomotion.gd")

const COAST := 0.12  # seconds' worth of its motion that a clip goes on for, ever slower, once it is left
const RECOVERY_FADE := 0.08  # seconds
const PLACES := LocomotionState.PAST_CLIPS

var count := 1
var shown := 1
var frames := PackedFloat64Array()  # fractional rows in the tables of frames
var weights := PackedFloat64Array()
var clips := PackedInt64Array()
var times := PackedFloat64Array()
var places := PackedInt64Array()  # of a past clip in the inertia

var _table: ClipTable
var _loco: LocomotionState
var _inertia: LocomotionState.Inertia
var _landing: Landing


func _init(table: ClipTable, loco: LocomotionState, landing: Landing) -> void:
	_table = table
	_loco = loco
	_inertia = loco.inertia
	_landing = landing
	for column: Variant in [frames, weights, clips, times, places]:
		column.resize(PLACES + 3)


func mix(now: float) -> void:
	count = 0
	_add(_loco.clip, _loco.time, 1.0)
	if now < _inertia.began + _inertia.duration:
		var shares := _inertia.weights_at(now)
		var sources := _inertia.sources
		for place in PLACES:
			if shares[place] > 0.0:
				var clip := int(sources[place])
				var coasted := COAST * (1.0 - exp((_inertia.began - now - _inertia.ages[place]) / COAST))
				var time := _table.within(clip, sources[PLACES + place] + sources[2 * PLACES + place] * coasted)
				places[count] = place
				_add(clip, time, shares[place])
		weights[0] -= shares.dot(Vector4.ONE)
	shown = count
	if _landing.impact > 0.0:
		var clip := _table.recovery[_landing.linked]
		var since := now - _landing.time
		if clip != ClipTable.NO_CLIP and _table.zero[clip] + since < _table.duration[clip]:
			var weight := _landing.impact * smoothstep(0.0, RECOVERY_FADE, since)
			_add(clip, _table.zero[clip] + since, weight)
			_add(clip, _table.duration[clip], -weight)


func _add(clip: int, time: float, weight: float) -> void:
	frames[count] = _table.first[clip] + time * _table.rate[clip]
	weights[count] = weight
	clips[count] = clip
	times[count] = time
	count += 1
