"""Time the judge against a server that answers at once.

Usage: judge.py TRAJLAB [PATH | NUMBER_OF_RUNS]

Labels the logs twice, with the built-in labeller and with the judge, and charges the difference
in CPU time to the judge. Given a number, it makes up that many runs of 14 turns.
"""

import asyncio
import json
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from cases import Case
from run import measure

REPEATS = 3


@dataclass
class Server:
    requests: int = 0
    first: float = 0
    last: float = 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while head := await reader.readuntil(b"\r\n\r\n"):
                length = int(head.split(b"content-length: ")[1].split()[0])
                body = answer(await reader.readexactly(length))
                writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body))
                self.requests += 1
                self.last = time.monotonic()
                self.first = self.first or self.last
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()


def answer(request: bytes) -> bytes:
    noun, numbers = request.rsplit(b"Label these ")[-1].split(b'"')[0].decode().split("s: ")
    reason = "runs its own script to check the fix"
    labels = [{noun: int(n), "reason": reason, "label": "V"} for n in numbers.split(", ")]
    message = {"content": json.dumps({"labels": labels})}
    usage = {"prompt_tokens": len(request) // 4, "completion_tokens": 20 * len(labels)}
    return json.dumps({"choices": [{"message": message}], "usage": usage}).encode()


def make_up(folder: Path, runs: int) -> None:
    def turn(run: int, number: int) -> dict[str, object]:
        command = f"grep -rn 'parse_{run}' src/module_{number}.py | head -40"
        call = {"tool_call_id": "c", "function_name": "bash", "arguments": {"command": command}}
        result = {"source_call_id": "c", "content": "src/module.py:12: return parse(value)\n" * 40}
        return {
            "source": "agent",
            "message": "I will look for the place where the value is parsed. " * 5,
            "tool_calls": [call],
            "observation": {"results": [result]},
        }

    folder.mkdir()
    task = {"source": "user", "message": "The parser drops the sign of a number. " * 40}
    for run in range(runs):
        steps = [task, *(turn(run, number) for number in range(14))]
        log = {"schema_version": "ATIF-v1.6", "agent": {"name": "toy"}, "steps": steps}
        (folder / f"repo__repo-{run}.json").write_text(json.dumps(log))


async def compare(label: list[str], store: Path) -> None:
    server = Server()
    async with await asyncio.start_server(server.serve, "127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        judge = ["--judge", "compatible/mock", "--base-url", url, "--store", str(store), "--yes"]
        base = await asyncio.to_thread(measure, Case("builtin", [label]), Path.cwd())
        judged = await asyncio.to_thread(measure, Case("judge", [label + judge]), Path.cwd())
    each = (judged.cpu - base.cpu) / server.requests
    print(
        f"{server.requests} requests, {each * 1000:.2f} ms of CPU"
        f" each, {server.requests / (server.last - server.first):.0f} a second,"
        f" {judged.megabytes:.0f} MB ({base.megabytes:.0f} MB and {base.cpu:.2f} s with no judge)"
    )


def main(program: str, logs: str = "5000") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if logs.isdigit():
            make_up(Path(scratch, "job"), int(logs))
            logs = f"{scratch}/job"
        for repeat in range(REPEATS):
            asyncio.run(compare([program, "label", logs], Path(scratch, f"{repeat}.sqlite")))


if __name__ == "__main__":
    main(*sys.argv[1:])
