"""Terminal tasks, and the scripted agent that does them."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from harness import Model, Script, Step
from tools import bash

When = Literal["always", "maybe", "careful"]


@dataclass(frozen=True)
class Chore:
    name: str
    instruction: str
    difficulty: float
    files: dict[str, str]
    check: str
    """A command that succeeds if the task is done."""
    steps: list[tuple[When, str, str]]
    """When to take a step, its thought and its command. The careful steps find and mend the
    flaw in the first try; an agent takes all of them or none."""

    def script(self, model: Model, chance: Random) -> Script:
        careful = model.skill - self.difficulty + chance.gauss(0, 0.3) > 0
        for when, thought, command in self.steps:
            taken = {"always": True, "maybe": chance.random() < model.diligence, "careful": careful}
            if taken[when]:
                yield Step(thought, bash(command))
        yield Step("The task is done.", None)


def load_chores() -> Iterator[Chore]:
    for row in tomllib.loads((Path(__file__).parent / "tasks/terminal.toml").read_text())["task"]:
        yield Chore(**row)
