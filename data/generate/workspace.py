"""A temporary folder in which commands really run."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Result:
    output: str
    status: int = 0


@dataclass(frozen=True)
class Workspace:
    root: Path
    shown_as: str
    """The folder's name in the logs, where its real one would differ from run to run."""

    def write(self, name: str, text: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def read(self, name: str) -> str:
        return (self.root / name).read_text()

    def shell(self, command: str) -> Result:
        home = self.root.parent
        environment = {
            "PATH": f"{home}{os.pathsep}{os.defpath}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(home),
            "LC_ALL": "C",
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": "0",
        }
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=self.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        output = done.stdout.replace(str(self.root), self.shown_as)
        output = output.replace(sys.base_prefix + "/lib", "/usr/lib")
        return Result(re.sub(r" in \d+\.\d+s$", "", output, flags=re.MULTILINE), done.returncode)


@contextmanager
def workspace(files: Mapping[str, str], shown_as: str) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        (home / "python").symlink_to(Path(sys.executable).resolve())
        space = Workspace(home / "work", shown_as)
        for name, text in files.items():
            space.write(name, text)
        yield space
