"""What is timed."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import inputs

JSON_LOAD = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json"):
    with path.open("rb") as file:
        json.load(file)
"""

SCOUT_SCANNER = """
from inspect_scout import Scanner, Transcript, grep_scanner, scanner

@scanner(messages="all")
def tests_run() -> Scanner[Transcript]:
    return grep_scanner("pytest")
"""

FACTORS = "--factors {benchmark}/{model}/{budget}/{tier}"


@dataclass
class Case:
    name: str
    commands: list[list[str]]
    repeats: int = 7
    prepare: Callable[[], object] = lambda: None


def cases(program: str, corpus: Path, folder: Path, scout: str | None) -> Iterator[Case]:
    def ours(arguments: str) -> list[list[str]]:
        return [[program, *shlex.split(arguments)]]

    for name, target in [
        ("cam-study", "swe/cam-study/run_results"),
        ("tmax", "terminal/tmax"),
        ("tasks.parquet", "swe/swebench-tasks/data/SWE-bench_Verified/test.parquet"),
    ]:
        inputs.link(folder / name, corpus / target)
    for log in corpus.glob("terminal/codetracer/*/*/agent/trajectory.json"):
        inputs.link(folder / f"atif/{log.parent.parent.name}.json", log)
    one_log = min((folder / "cam-study").glob("*/*/*.traj.json")).relative_to(folder)
    subprocess.run([program, "example"], cwd=folder, check=True, capture_output=True)

    yield Case("`--help`", ours("--help"), 31)
    yield Case("`show`, one run", ours(f"show {one_log}"), 31)
    yield Case("`report`, the example", ours("report example --tasks example/tasks.jsonl -o out"))
    for logs, tasks, baseline in [
        ("cam-study", "--tasks tasks.parquet", "mini-reasoning-minimal-res-api"),
        ("tmax", "", "Qwen3.5-9B"),
    ]:
        yield Case(f"Python's `json.load`, {logs}", [[sys.executable, "-c", JSON_LOAD, logs]])
        for command, options in [
            ("label", ""),
            ("runs", ""),
            ("report", f"{tasks} -o report-{logs}"),
            ("compare", f"--baseline {baseline}"),
            ("table success", ""),
            ("plot survival", "-o figure.pdf"),
            ("replay", "--policy T0,T1,T2,T3,T4,half-life,state --window 32k,64k,96k,128k"),
            ("extract", f"-o extract-{logs}"),
        ]:
            yield Case(f"`{command}`, {logs}", ours(f"{command} {logs} {options}"))
        yield Case(f"`sample`, {logs}", ours(f"sample {logs} -o sample-{logs}"), 1)
        judge = "--judge openai/gpt-5.5 --dry-run"
        yield Case(f"`label --dry-run` with a judge, {logs}", ours(f"label {logs} {judge}"))

    yield Case("`label`, codetracer's ATIF files", ours("label atif"))
    if scout:
        commands = [
            [scout, "import", "atif", "-P", "path=atif", "-T", "db", "--overwrite"],
            [scout, "scan", "scanner.py", "-T", "db"],
        ]
        quiet = [[*command, "--display", "none"] for command in commands]
        write = partial((folder / "scanner.py").write_text, SCOUT_SCANNER)
        yield Case("Inspect Scout's import and scan, the same files", quiet, 3, write)

    for turns in (1_000, 10_000):
        write_run = partial(inputs.long_run, folder / f"{turns}.json", turns, 40)
        yield Case(
            f"`label`, one run of {turns:,} turns", ours(f"label {turns}.json"), 7, write_run
        )

    million = partial(inputs.label_files, folder, 1_000_000)
    yield Case("`agree`, a million units", ours("agree a.csv b.csv"), 3, million)

    for logs, runs, share in [("tenth", "5,192", 0.1), ("whole", "51,832", 1.0)]:
        make = partial(inputs.study, folder / logs, corpus, share)
        read = f"{logs} {FACTORS} --tasks tasks.parquet"
        yield Case(f"`label`, {runs} runs", ours(f"label {logs}"), 3, make)
        yield Case(f"`report`, {runs} runs", ours(f"report {read} -o out"), 1, make)
        yield Case(f"`extract`, {runs} runs", ours(f"extract {read} -o {logs}-extract"), 1, make)
        yield Case(
            f"`report` from the extract, {runs} runs", ours(f"report {logs}-extract -o out"), 1
        )
