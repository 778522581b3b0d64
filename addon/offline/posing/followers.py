"""Puts helper bones on their hands and feet, in a pose that was made without them."""

from ....runtime.model.body import Body
from ....runtime.model.pose import Pose
from ....runtime.posing.followers import to_leaders, to_parents


def follow(body: Body, pose: Pose) -> Pose:
    """The pose with every helper bone on its leader."""
    return to_parents(body, to_leaders(body, pose)) if body.followers else pose
