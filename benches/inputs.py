"""Large inputs, made by linking the corpus's logs or by seeded chance."""

import itertools
import json
import random
from pathlib import Path

SETTINGS = [f"{budget}k/T{tier}" for budget in (32, 64, 96, 128) for tier in range(5)]
SETTINGS += ["128k/T4-no-plan", "128k/T4-bash-only"]


def link(name: Path, target: Path) -> None:
    name.parent.mkdir(parents=True, exist_ok=True)
    name.symlink_to(target)


def study(folder: Path, corpus: Path, share: float) -> None:
    """4 models, 22 settings and 2 benchmarks, with 500 and 89 runs each times `share`."""
    if folder.exists():
        return
    jobs = sorted((corpus / "swe/cam-study/run_results").iterdir())
    full_jobs = [job for job in jobs if len(list(job.glob("*/*.traj.json"))) == 50]
    terminal_jobs = sorted((corpus / "terminal/tmax").glob("*/terminal-bench-2-0"))
    next_job = itertools.cycle(full_jobs)
    for number, terminal_job in enumerate(terminal_jobs, 1):
        trials = itertools.cycle(sorted(terminal_job.glob("*__*")))
        for setting in SETTINGS:
            place = f"model-{number}/{setting}"
            for copy in range(round(10 * share)):
                link(folder / f"swe/{place}/job-{copy}", next(next_job))
            for copy in range(round(89 * share)):
                link(folder / f"terminal/{place}/job/trial-{copy}", next(trials))


def label_files(folder: Path, units: int) -> None:
    """Two raters who agree on about nine units of ten."""
    chance = random.Random(1)
    with (folder / "a.csv").open("w") as first, (folder / "b.csv").open("w") as second:
        for file in (first, second):
            file.write("run,turn,label\n")
        for unit in range(units):
            label = chance.choice("LLLRFVVO")
            other = label if chance.random() < 0.9 else chance.choice("LRFVO")
            first.write(f"r{unit // 40},{unit % 40 + 1},{label}\n")
            second.write(f"r{unit // 40},{unit % 40 + 1},{other}\n")


def long_run(log: Path, turns: int, lines: int) -> None:
    """Chat messages in which each turn reads a file of so many lines, of 50 bytes each."""
    chance = random.Random(1)
    messages: list[object] = [{"role": "user", "content": "Find the fault."}]
    for turn in range(turns):
        arguments = json.dumps({"command": f"cat src/module_{turn % 97}.py"})
        call = {"id": f"c{turn}", "function": {"name": "bash", "arguments": arguments}}
        text = "".join(f"value = 0x{chance.getrandbits(152):038x}\n" for _ in range(lines))
        messages.append({"role": "assistant", "content": "Reading on.", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": f"c{turn}", "content": text})
    log.write_text(json.dumps(messages))
