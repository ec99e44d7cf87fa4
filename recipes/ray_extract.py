"""Runs `trajlab extract` in shards on a Ray cluster.

usage: python ray_extract.py SHARDS ARGUMENT...
  e.g. python ray_extract.py 16 /shared/jobs -o /shared/study

Every node needs trajlab on its PATH, and the logs and the output folder at the same paths.
"""

import os
import subprocess
import sys

import ray


def extract(shard: str, arguments: list[str], folder: str) -> int:
    command = ["trajlab", "extract", *arguments, "--shard", shard]
    status = subprocess.run(command, cwd=folder, check=False)
    # Status 1 is a finished shard that names some bad logs. A killed one is raised, and run again.
    if status.returncode < 0:
        raise RuntimeError(f"shard {shard} was killed")
    return status.returncode


def main() -> int:
    shards, arguments = int(sys.argv[1]), sys.argv[2:]
    ray.init()
    task = ray.remote(extract).options(max_retries=3, retry_exceptions=True)
    pending = [task.remote(f"{i}/{shards}", arguments, os.getcwd()) for i in range(1, shards + 1)]
    statuses: list[int] = ray.get(pending)
    return max(statuses)


if __name__ == "__main__":
    sys.exit(main())
