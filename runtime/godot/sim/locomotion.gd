extends "states.gd"
## What locomotion remembers.

const Inertia := preload("inertialization.gd")

const PAST_CLIPS := 4  # that can show at once
const DUCKING := 2.2  # times the stance time that crouching down takes, since a body drops no faster than it falls

var entered := 0.0  # when the state began
var slot := Vector3i.ZERO  # the set, gait and variant at that time
var clip := 0
var time := 0.0
var rate := 1.0
var stride := 1.0  # scales the clip's steps
var variant := 0  # the direction being played; in a turn, which turn
var heading := 0.0  # the way of travel in the world; in a pivot, the way out
var predicted := Vector2.ZERO  # from here to where a stop or pivot comes to rest
var switched := false  # the clip, its time or its stride jumped in this tick
var inertia := Inertia.new(4, PAST_CLIPS)  # of past clips: each one's number, time, rate and state
var idle_phase := 0.0  # the share of its loop by which this character's idle is ahead of the clock


## Steps of the golden ratio, which keep any run of characters far apart in their breathing.
static func idle_phase_of(character: int) -> float:
	return fmod(posmod(character, 1 << 32) * ((sqrt(5.0) - 1.0) / 2.0), 1.0)
