"""The posing half of a tick, and the loop that runs both halves."""
