"""Unreal's ground movement and the first article's turn, for one character, in tiny steps. Vectors are complex."""

DT = 2e-5


def move(velocity, push, top_speed, seconds, acceleration, friction, braking_friction, braking, until=None):
    """The position and velocity after `seconds`, or as soon as `until(velocity)` holds."""
    position = 0j
    for _ in range(round(seconds / DT)):
        if until and until(velocity):
            break
        if push:
            way = push / abs(push)
            velocity -= (velocity - way * abs(velocity)) * DT * friction
            velocity += push * acceleration * DT
            velocity *= min(1, top_speed / abs(velocity))
        elif velocity:
            slower = velocity - (braking_friction * velocity + braking * velocity / abs(velocity)) * DT
            velocity = slower if (slower * velocity.conjugate()).real > 0 else 0j
        position += velocity * DT
    return position, velocity


def turn_time(offset, speed=4.0, stop_angle=15.0):
    """Seconds for which the article's turn lasts."""
    seconds = 0.0
    while abs(offset) >= stop_angle:
        offset -= offset * min(1, speed * DT)
        seconds += DT
    return seconds
