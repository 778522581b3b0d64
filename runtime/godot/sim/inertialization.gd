extends RefCounted
## The past clips that are still fading out of a pose, as of its last switch. It has up to four places.
##
## At a switch, whatever was shown keeps its weight and that weight's speed, and then dies away. So the pose goes on
## with the same velocity, and a switch may interrupt another at any time. Clips, holds and weapon moves use this.

const TINY := preload("../maths/vectors.gd").TINY
const MOMENT := 1e-3  # seconds over which a weight's speed is measured

var places: int
var sources := PackedFloat32Array()  # the numbers that name each one: `sources[value * places + place]`
var ages := Vector4.ZERO  # seconds since it was left
var weights := Vector4.ZERO
var speeds := Vector4.ZERO  # of the weights
var began := -1.0
var duration := 1.0


func _init(values: int, place_count: int) -> void:
	places = place_count
	sources.resize(values * places)


func blending(now: float) -> bool:
	return now < began + duration


## What they lack of 1 is the weight of what is playing.
func weights_at(now: float) -> Vector4:
	var done := clampf((now - began) / duration, 0.0, 1.0)
	var left := (1.0 - done) * (1.0 - done)
	var total := left * (1.0 + 2.0 * done)
	var shown := (weights * total + speeds * (duration * done * left)).maxf(0.0)
	return shown * (total / maxf(shown.dot(Vector4.ONE), TINY))


func copy_to(other: RefCounted) -> void:
	other.sources = sources.duplicate()
	for field: StringName in [&"ages", &"weights", &"speeds", &"began", &"duration"]:
		other[field] = self[field]


## Leaves `source`, which takes the place of whatever shows least.
func switch(source: Vector4, now: float, seconds: float) -> void:
	var soon := weights_at(now + MOMENT)
	weights = weights_at(now)
	speeds = (soon - weights) / MOMENT
	ages += Vector4.ONE * (now - began)
	began = now
	duration = seconds
	var least := 0
	for place in places:
		if weights[place] <= weights[least]:
			least = place
	var own := 1.0 - weights.dot(Vector4.ONE)
	if own <= weights[least]:
		return
	speeds[least] = -speeds.dot(Vector4.ONE)
	weights[least] = own
	ages[least] = 0.0
	for at in range(least, sources.size(), places):
		sources[at] = source[floori(float(at) / places)]
