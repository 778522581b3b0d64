extends RefCounted
## How much of each clip and state is in the pose, while past ones die away.

const State := preload("../sim/state.gd")
const States := preload("../sim/states.gd")

const PLACES := State.ClipMix.PLACES


static func state_weight(state: State, name: String) -> float:
	var mix := state.clip_mix
	var weight := 0.0
	for entry in mix.shown:
		var number := (
			state.locomotion.inertia.sources[3 * PLACES + mix.places[entry]] if entry else state.locomotion.state
		)
		if States.STATE_NAMES[int(number)] == name:
			weight += mix.weights[entry]
	return weight


## Each has `clip`, `time` and `weight`, and the current clip comes first. `sources` is the pack's table.
static func playing(sources: Array, mix: State.ClipMix) -> Array[Dictionary]:
	var found: Dictionary[String, Dictionary] = {}
	for entry in mix.shown:
		var source: Dictionary = sources[mix.clips[entry]]
		var time: float = source.start + (-mix.times[entry] if source.backward else mix.times[entry])
		found.get_or_add(source.name, {"clip": source.name, "time": time, "weight": 0.0}).weight += mix.weights[entry]
	return Array(found.values(), TYPE_DICTIONARY, "", null)
