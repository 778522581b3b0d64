"""Scores detected foot contacts against a gait laboratory's events."""

import json
from dataclasses import dataclass, field

END_MARGIN, PAIRING, INVENTED_MARGIN = 0.1, 0.15, 0.25


def read_labels(trial):
    return json.loads(trial.with_suffix(".json").read_text())["events"]


@dataclass
class Score:
    errors: dict = field(default_factory=lambda: {"strike": [], "off": []})  # detected minus measured, in seconds
    missed: int = 0
    invented: int = 0

    @property
    def events(self):
        return self.missed + sum(map(len, self.errors.values()))

    def mean_error(self, kind):
        return sum(map(abs, self.errors[kind])) / len(self.errors[kind])

    def add(self, labels, clip):
        contacts, duration = [(each.foot, each.down, each.up) for each in clip.baked.contacts], clip.duration
        for side in "LR":
            labelled = [event["time"] for event in labels if event["side"] == side]
            for kind, column in (("strike", 1), ("off", 2)):
                found = [each[column] for each in contacts if each[0] == side and each[column] is not None]
                unpaired = set(found)
                for time in (event["time"] for event in labels if (event["side"], event["kind"]) == (side, kind)):
                    nearest = min(found, key=lambda each, time=time: abs(each - time), default=float("inf"))
                    paired = abs(nearest - time) <= PAIRING
                    unpaired -= {nearest} if paired else set()
                    if END_MARGIN <= time <= duration - END_MARGIN:
                        self.errors[kind] += [nearest - time] * paired
                        self.missed += not paired
                self.invented += sum(
                    min(labelled) <= time <= max(labelled) and INVENTED_MARGIN < time < duration - INVENTED_MARGIN
                    for time in (unpaired if labelled else ())
                )
        return self
