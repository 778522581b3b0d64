extends RefCounted
## Braking in closed form, under `dv/dt = -friction * v - deceleration`.

const LEAST_FRICTION := 1e-4  # stands in for none, which the formulas divide by


static func braking_time(speed: float, friction: float, deceleration: float) -> float:
	friction = maxf(friction, LEAST_FRICTION)
	return log1p(friction * speed / deceleration) / friction


static func braking_distance(speed: float, friction: float, deceleration: float) -> float:
	friction = maxf(friction, LEAST_FRICTION)
	return maxf(speed - deceleration * log(1.0 + friction * speed / deceleration) / friction, 0.0) / friction


## The speed that is lost in these seconds, which must not pass `braking_time`.
static func speed_lost(speed: float, friction: float, deceleration: float, seconds: float) -> float:
	friction = maxf(friction, LEAST_FRICTION)
	return -expm1(-friction * seconds) * (speed + deceleration / friction)


## The distance in which that speed is lost.
static func braked(lost: float, friction: float, deceleration: float, seconds: float) -> float:
	return (lost - deceleration * seconds) / maxf(friction, LEAST_FRICTION)


## `log(1 + x)`, exact for a small `x` too.
static func log1p(x: float) -> float:
	var sum := 1.0 + x
	return x if sum == 1.0 else log(sum) * x / (sum - 1.0)


## `exp(x) - 1`, likewise.
static func expm1(x: float) -> float:
	var half := tanh(x / 2.0)
	return 2.0 * half / (1.0 - half)
