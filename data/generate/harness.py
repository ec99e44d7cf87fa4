"""The loop that runs a scripted agent's calls and keeps the record."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal

from context import Context, Event, tokens
from tools import Call, execute
from workspace import Result, Workspace

Ending = Literal["Submitted", "ContextLengthExceededError", "AgentStuckInLoopError"]
STUCK_AFTER = 8


@dataclass(frozen=True)
class Model:
    """A made-up model: the odds by which its scripts branch, and its prices."""

    name: str
    skill: float
    """It usually solves the tasks whose difficulty is less than this."""
    diligence: float
    """The chance that it takes a step that it could skip."""
    dollars_per_million: tuple[float, float]


SMALL = Model("toy-small", skill=0.5, diligence=0.45, dollars_per_million=(20, 80))
LARGE = Model("toy-large", skill=0.9, diligence=0.75, dollars_per_million=(60, 300))
MODELS = (SMALL, LARGE)


@dataclass(frozen=True)
class Step:
    thought: str
    call: Call | None
    intent: str = ""
    """The label that the script means the step to have."""


Script = Generator[Step, Result, None]


@dataclass(frozen=True)
class Turn:
    step: Step
    result: Result
    input_tokens: int
    output_tokens: int
    events: list[Event]
    """What the harness did to the context after this turn."""


@dataclass(frozen=True)
class Episode:
    model: Model
    tools: tuple[str, ...]
    turns: list[Turn]
    ending: Ending

    def input_tokens(self) -> int:
        return sum(turn.input_tokens for turn in self.turns)

    def output_tokens(self) -> int:
        return sum(turn.output_tokens for turn in self.turns)

    def cost(self) -> float:
        per_input, per_output = self.model.dollars_per_million
        return (self.input_tokens() * per_input + self.output_tokens() * per_output) / 1e6


def play(
    script: Script, model: Model, tools: tuple[str, ...], context: Context, space: Workspace
) -> Episode:
    turns: list[Turn] = []
    step = next(script)
    while not context.passes(1.0):
        prompt = context.size()
        reply = step.thought + "".join(step.call.arguments.values() if step.call else [])
        result = answer(step.call, tools, context, space)
        context.add(reply, result.output)
        turns.append(Turn(step, result, prompt, tokens(reply), context.manage()))
        failures = [turn for turn in turns[-STUCK_AFTER:] if turn.result.status]
        if sum(turn.step.call == step.call for turn in failures) == STUCK_AFTER:
            return Episode(model, tools, turns, "AgentStuckInLoopError")
        try:
            step = script.send(result)
        except StopIteration:
            turns[-1].events.clear()
            return Episode(model, tools, turns, "Submitted")
    return Episode(model, tools, turns, "ContextLengthExceededError")


def answer(call: Call | None, tools: tuple[str, ...], context: Context, space: Workspace) -> Result:
    if call is None:
        return Result("")
    if call.tool not in tools:
        return Result(f"Error: there is no tool {call.tool}.", 1)
    if call.tool == "recall_event":
        return Result(context.results[int(call.arguments["id"]) - 1])
    return execute(call, space)
