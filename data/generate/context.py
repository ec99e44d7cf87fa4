"""The model's context, and the tiers of context management."""

import math
from dataclasses import dataclass, field
from typing import Literal

Tier = Literal["T0", "T2", "T4"]
Event = Literal["pruning", "compaction"]

CHARACTERS_PER_TOKEN = 4
SOFT, HARD = 0.6, 0.85
RECENT_TURNS = 2
STUB = "[elided]"
SUMMARY = "So far: explored the repository and worked on the issue."


def tokens(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


@dataclass
class Context:
    preamble: str
    tier: Tier = "T0"
    budget: int | None = None
    replies: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    elided: set[int] = field(default_factory=set)
    summarized: int = 0
    """How many of the first turns a summary stands for."""

    def add(self, reply: str, result: str) -> None:
        self.replies.append(reply)
        self.results.append(result)

    def shows(self, turn: int) -> bool:
        return turn >= self.summarized and turn not in self.elided

    def text(self, turn: int) -> str:
        return self.replies[turn] + self.results[turn] if self.shows(turn) else STUB

    def size(self) -> int:
        history = "".join(map(self.text, range(self.summarized, len(self.replies))))
        return tokens(self.preamble + (SUMMARY if self.summarized else "") + history)

    def passes(self, share: float) -> bool:
        return self.budget is not None and self.size() > share * self.budget

    def manage(self) -> list[Event]:
        """Makes room as the tier allows, and says what it did."""
        if self.tier == "T0":
            return []
        events: list[Event] = []
        middle = range(self.summarized, len(self.replies) - RECENT_TURNS)
        if self.passes(SOFT if self.tier == "T4" else HARD) and self.elide(middle):
            events.append("pruning")
        if middle and self.tier == "T4" and self.passes(HARD):
            self.summarized = middle.stop
            events.append("compaction")
        # In windows this small, the recent turns alone can be too much.
        if self.passes(1.0) and self.elide(range(self.summarized, len(self.replies))):
            events.append("pruning")
        return events

    def elide(self, turns: range) -> bool:
        large = {turn for turn in turns if len(self.text(turn)) > 5 * len(STUB)}
        self.elided |= large
        return bool(large)
