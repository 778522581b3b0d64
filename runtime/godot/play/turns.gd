extends RefCounted
## Work in steps, which is done either at once or in deferred calls.
##
## Deferred calls run in order, so all characters then take each step before any takes the next. That is
## quicker, since the step's code stays in the processor's caches.

## The steps that are still to take.
var left := 0

var _steps: Array[Callable]
var _then: Callable
var _turn := _take_turn


## What was left of the last steps is dropped.
func start(steps: Array[Callable]) -> void:
	_steps = steps
	left = steps.size()


func finish() -> void:
	while left:
		left -= 1
		_steps[-1 - left].call()


## Defers each step, and then `then`. `finish` may be called meanwhile.
func finish_in_turns(then: Callable) -> void:
	_then = then
	_turn.call_deferred()


func _take_turn() -> void:
	if left:
		left -= 1
		_steps[-1 - left].call()
		_turn.call_deferred()
	elif _then.is_valid():
		_then.call()
