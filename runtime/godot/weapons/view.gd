extends RefCounted
## What a game reads from a weapon between steps.

const RecoilPath := preload("recoil_path.gd")
const Spread := preload("spread.gd")
const WeaponState := preload("state.gd")


## The yaw, pitch and roll to add to the player's aim.
static func camera_offset(state: WeaponState) -> Vector3:
	if not (state.firing or state.carry_end - state.time > RecoilPath.INSTANT):
		return Vector3.ZERO
	var path := RecoilPath.offsets_at(state, state.time)
	var shake := RecoilPath.shake_at(state, state.time)
	return Vector3(path[0] + shake[0], path[1] + shake[1], path[2] + shake[2])


## Of a shot fired now.
static func spread(state: WeaponState, pace: float) -> float:
	return Spread.spread_at(state, state.time, pace)


## Metres back, metres up, degrees of pitch, and metres back at the shoulders.
static func weapon_kick(state: WeaponState) -> Vector4:
	if state.last_shot <= state.time - state.arsenal.longest_kick:
		return Vector4.ZERO
	var kick := kick_at(state, state.time)
	return Vector4(kick[0], kick[1], kick[2], kick[3])


## Each shot eases from wherever the last one left the weapon, so rapid fire cannot pile up.
static func kick_at(state: WeaponState, time: float) -> PackedFloat64Array:
	var weapon := state.kick_weapon
	var since := time - state.last_shot
	var rise_time := maxf(state.arsenal.kick_times[0][weapon], RecoilPath.INSTANT)
	var settle_time := maxf(state.arsenal.kick_times[1][weapon], RecoilPath.INSTANT)
	var still_to_rise := (1 - minf(since / rise_time, 1.0)) ** 2
	var left := 1 - smoothstep(0.0, 1.0, (since - rise_time) / settle_time)
	var kick := state.kick_from.duplicate()
	for channel in 4:
		var peak := state.arsenal.kick[channel][weapon] * (state.arsenal.kick[0][weapon] if channel == 3 else 1.0)
		kick[channel] = lerpf(peak * state.shot_gain, kick[channel], still_to_rise) * left
	return kick
