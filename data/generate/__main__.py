"""Writes the example study again: `python3 data/generate`."""

import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from typing import Literal

import formats
from chores import load_chores
from context import Context, Tier
from fixer import Fixer
from harness import MODELS, Episode, Model, play
from issues import DIFF, ROOT, Evaluation, Issue, load_issues
from tools import FILE_TOOLS, bash
from workspace import workspace

DATA = Path(__file__).resolve().parent.parent
SEED = 1
SWE_SYSTEM = f"Fix the issue in the repository at {ROOT}."
TERMINAL_SYSTEM = "Do the task in the Linux terminal. You start in /app."
SUBMIT = bash(f"echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT && {DIFF}")
BUDGETS = (200, 400, 600)
TIERS: tuple[Tier, ...] = ("T0", "T2", "T4")
ATTEMPTS = 3


def write(name: str, text: str) -> None:
    path = DATA / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_json(name: str, value: formats.Json) -> None:
    write(name, json.dumps(value, indent=1) + "\n")


def write_rows(name: str, rows: Iterable[formats.Json]) -> None:
    write(name, "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


def seeded(*names: object) -> Random:
    """Each run has its own source of chance, so that adding one changes no other."""
    return Random(repr((SEED, *names)))


@dataclass(frozen=True)
class Attempt:
    episode: Episode
    patch: str
    evaluation: Evaluation


def attempt(agent: Fixer) -> Attempt:
    with agent.issue.checkout() as space:
        episode = play(agent.script(), agent.model, agent.tools, agent.context, space)
        return Attempt(episode, space.shell(DIFF).output, agent.issue.evaluate(space))


def swe_job(model: Model, issues: list[Issue]) -> Iterator[tuple[str, str]]:
    """Writes a mini-swe-agent job, and gives the key and the intent of each turn."""
    job = f"example/swe/{model.name}"
    resolved: list[str] = []
    unresolved: list[str] = []
    empty: list[str] = []
    for issue in issues:
        task = issue.statement()
        chance = seeded("swe", model.name, issue.id)
        done = attempt(Fixer(issue, model, ("bash",), Context(SWE_SYSTEM + task), chance, SUBMIT))
        log = f"{job}/{issue.id}/{issue.id}.traj.json"
        write_json(
            log, formats.mini_swe_agent(done.episode, SWE_SYSTEM, task, issue.id, done.patch)
        )
        if done.patch:
            report = formats.task_report(issue.id, done.evaluation)
            write_json(f"{job}/logs/{issue.id}/report.json", report)
            (resolved if done.evaluation.resolved() else unresolved).append(issue.id)
        else:
            empty.append(issue.id)
        for number, turn in enumerate(done.episode.turns, 1):
            yield f"data/{log},{issue.id},{number}", turn.step.intent
    write_json(f"{job}/{model.name}.eval.json", formats.run_report(resolved, unresolved, empty))


def label_files(intents: list[tuple[str, str]]) -> None:
    chance = seeded("labels")
    mistaken_for = {"L": "ORV", "R": "VVL", "F": "O", "V": "RRL", "O": "LV"}
    noisy = [
        (key, chance.choice(mistaken_for[label]) if chance.random() < 0.1 else label)
        for key, label in intents
    ]
    for name, rows in {"intent": intents, "noisy": noisy}.items():
        lines = "".join(f"{key},{label}\n" for key, label in rows)
        write(f"labels/{name}.csv", "source,task,turn,label\n" + lines)


def terminal_job(model: Model) -> None:
    for chore, number in product(load_chores(), range(1, ATTEMPTS + 1)):
        script = chore.script(model, seeded("terminal", model.name, chore.name, number))
        context = Context(TERMINAL_SYSTEM + chore.instruction)
        with workspace(chore.files, "/app") as space:
            episode = play(script, model, ("bash",), context, space)
            passed = space.shell(chore.check).status == 0
        trial = f"{chore.name}__{number}"
        folder = f"example/terminal/{model.name}/{trial}"
        log = formats.atif(episode, TERMINAL_SYSTEM, chore.instruction)
        write_rows(f"{folder}/agent/trajectory.json", [log])
        result = formats.harbor_result(episode, chore.name, trial, passed)
        write_json(f"{folder}/result.json", result)


@dataclass(frozen=True)
class Cell:
    """One configuration of the factorial study."""

    model: Model
    budget: int
    tier: Tier
    planning: Literal["on", "off"] = "on"
    tools: Literal["full", "bash"] = "full"

    def folder(self) -> str:
        return f"{self.model.name}/{self.budget}/{self.tier}/plan-{self.planning}/{self.tools}"

    def row(self, issue: Issue) -> formats.Json:
        tools = (
            "bash",
            *(FILE_TOOLS if self.tools == "full" else ()),
            *(("update_plan",) if self.planning == "on" else ()),
            *(("recall_event",) if self.tier != "T0" else ()),
        )
        context = Context(SWE_SYSTEM + issue.statement(), self.tier, self.budget)
        chance = seeded(self.folder(), issue.id)
        done = attempt(Fixer(issue, self.model, tools, context, chance, submit=None))
        return {
            "task_id": issue.id,
            "resolved": done.evaluation.resolved(),
            "exit_status": done.episode.ending,
            "patch": done.patch,
            **formats.atif(done.episode, SWE_SYSTEM, issue.statement()),
        }


def cells(model: Model) -> Iterator[Cell]:
    """Every tier at every budget, and two ablations of the last of them."""
    for budget, tier in product(BUDGETS, TIERS):
        yield Cell(model, budget, tier)
    yield Cell(model, BUDGETS[-1], "T4", planning="off")
    yield Cell(model, BUDGETS[-1], "T4", tools="bash")


def task_row(issue: Issue) -> formats.Json:
    return {
        "instance_id": issue.id,
        "problem_statement": issue.statement(),
        "patch": issue.gold_patch(),
    }


def main() -> None:
    for part in ("swe", "terminal", "factorial"):
        shutil.rmtree(DATA / "example" / part, ignore_errors=True)
    issues = list(load_issues())
    write_rows("example/tasks.jsonl", map(task_row, issues))
    label_files([turn for model in MODELS for turn in swe_job(model, issues)])
    for model in MODELS:
        terminal_job(model)
        for cell in cells(model):
            write_rows(f"example/factorial/{cell.folder()}/runs.jsonl", map(cell.row, issues))


if __name__ == "__main__":
    main()
