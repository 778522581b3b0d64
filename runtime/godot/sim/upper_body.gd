extends RefCounted
## The upper-body layers' weights.

const Inertia := preload("inertialization.gd")

const PAST_LAYERS := 3  # that can show at once
const QUICKEST_SIGHTS := 0.1  # seconds: a faster change of pose would be a jump

var layer := 0
var inertia := Inertia.new(1, PAST_LAYERS)  # of past layers: each one's number


func change(new_layer: int, began: float, seconds: float) -> void:
	inertia.switch(Vector4(layer, 0.0, 0.0, 0.0), began, seconds)
	layer = new_layer


## How much of each layer is shown.
func shares(layer_count: int, now: float) -> PackedFloat64Array:
	var shown := PackedFloat64Array()
	shown.resize(layer_count)
	var weights := inertia.weights_at(now)
	for place in PAST_LAYERS:
		shown[int(inertia.sources[place])] += weights[place]
	shown[layer] += 1.0 - weights.dot(Vector4.ONE)
	return shown
