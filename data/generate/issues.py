"""SWE-style tasks: an issue in a toy repository, its gold patch and its hidden tests."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tools import Hands, Replacement, execute
from workspace import Workspace, workspace

ROOT = "/testbed"
DIFF = "git add -A && git diff --cached"


@dataclass(frozen=True)
class Issue:
    id: str
    package: str
    files: dict[str, str]
    title: str
    symbol: str
    """The name that an agent would search for."""
    difficulty: float
    cases: list[tuple[str, str]]
    """Expressions and their right values. The issue shows the first; all are hidden tests."""
    right: Replacement
    partial: Replacement
    """Mends the case that the issue shows, and no more."""
    slip: Replacement
    """The right change, mistyped."""
    wrong_function: Replacement
    wrong_file: Replacement

    def statement(self) -> str:
        expression, value = self.cases[0]
        return f"{self.title}\n\n`{expression}` should give `{value}`."

    def check(self, case: int) -> str:
        """A program that fails unless the case holds."""
        expression, value = self.cases[case]
        return f"from {self.package} import *\nassert {expression} == {value}\n"

    @contextmanager
    def checkout(self) -> Iterator[Workspace]:
        with workspace(self.files, ROOT) as space:
            author = "-c user.name=toy -c user.email=toy@example.org"
            space.shell(f"git init -qb main && git add -A && git {author} commit -qm Start")
            yield space

    def gold_patch(self) -> str:
        with self.checkout() as space:
            execute(Hands(file_tools=True).edit(self.right), space)
            if not self.evaluate(space).resolved():
                raise ValueError(f"the gold patch of {self.id} fails its tests")
            return space.shell("git diff").output

    def evaluate(self, space: Workspace) -> "Evaluation":
        """Runs the hidden tests and the repository's own on what an agent left."""
        hidden = {}
        for case in range(len(self.cases)):
            done = space.shell(f"python - <<'END'\n{self.check(case)}END")
            hidden[f"test_issue_{case + 1}"] = done.status == 0
        log = space.shell("python -m unittest -v").output
        names = re.findall(r"def (test_\w+)", self.files[f"tests/test_{self.package}.py"])
        kept = {name: bool(re.search(rf"^{name} .* ok$", log, re.MULTILINE)) for name in names}
        return Evaluation(hidden, kept)


@dataclass(frozen=True)
class Evaluation:
    """Whether each test passed."""

    fail_to_pass: dict[str, bool]
    pass_to_pass: dict[str, bool]

    def resolved(self) -> bool:
        return all(self.fail_to_pass.values()) and all(self.pass_to_pass.values())


def load_issues() -> Iterator[Issue]:
    for package in ("ledger", "textkit"):
        repository = tomllib.loads((Path(__file__).parent / f"tasks/{package}.toml").read_text())
        for row in repository["issue"]:
            yield Issue(
                id=f"toy__{package}-{row['number']}",
                package=package,
                files=repository["files"],
                title=row["title"],
                symbol=row["symbol"],
                difficulty=row["difficulty"],
                cases=[(expression, value) for expression, value in row["cases"]],
                right=Replacement(row["path"], row["old"], row["right"]),
                partial=Replacement(row["path"], row["old"], row["partial"]),
                slip=Replacement(row["path"], row["old"], row["slip"]),
                wrong_function=Replacement(row["path"], **row["wrong_function"]),
                wrong_file=Replacement(**row["wrong_file"]),
            )
