"""The scripted agent for issues. It branches by seeded chance, and on what its commands print."""

from dataclasses import dataclass, field
from random import Random

from context import Context
from harness import Model, Script, Step
from issues import Issue
from tools import Call, Hands, Replacement, bash

TESTS = bash("python -m unittest 2>&1 | tail -6")
REPRODUCE = bash("python repro.py 2>&1 | tail -2")


@dataclass
class Fixer:
    issue: Issue
    model: Model
    tools: tuple[str, ...]
    context: Context
    chance: Random
    submit: Call | None
    read_at: dict[str, int] = field(default_factory=dict)
    has_script: bool = False

    @property
    def hands(self) -> Hands:
        return Hands(file_tools="edit_file" in self.tools)

    @property
    def plans(self) -> bool:
        return "update_plan" in self.tools

    def bothers(self, weight: float = 1.0) -> bool:
        return self.chance.random() < self.model.diligence * weight

    def script(self) -> Script:
        if self.plans:
            yield Step("Plan first.", Call("update_plan", {"plan": "locate, fix, test"}), "O")
        draft = self.first_idea()
        yield from self.explore()
        if draft is None:
            yield from self.wander()
            yield Step("I cannot find the cause.", self.submit, "O")
            return
        yield from self.read(draft.path, "This looks like the place.")
        if self.bothers():
            self.has_script = True
            yield Step("Reproduce it.", self.hands.write("repro.py", self.issue.check(0)), "R")
            yield Step("This should fail.", REPRODUCE, "R")
        yield from self.edit(draft, "This should mend it.")
        if self.bothers(0.4 if draft is self.issue.slip else 1.3):
            yield from self.verify(draft)
        if self.has_script and self.bothers():
            yield Step("Tidy up.", bash("rm repro.py"), "O")
        yield Step("The issue is fixed.", self.submit, "O")

    def first_idea(self) -> Replacement | None:
        """The change that it tries first, if it finds one."""
        issue = self.issue
        margin = self.model.skill - issue.difficulty + self.chance.gauss(0, 0.1)
        # The weaker model leans on the harness's plan and file tools.
        aids_missing = (not self.plans) + (not self.hands.file_tools)
        margin -= aids_missing * (1 - self.model.skill) * 0.25
        if margin > 0:
            return issue.slip if self.chance.random() < 0.12 else issue.right
        ideas = [issue.partial, issue.slip, issue.wrong_function, issue.wrong_file, None]
        return self.chance.choices(ideas, [3, 1, 2, 2, 1 if self.plans else 2])[0]

    def explore(self) -> Script:
        issue = self.issue
        if self.bothers(0.5):
            yield Step("See the layout.", bash("git ls-files"), "L")
        if self.bothers(0.15):
            yield Step("Is the tree clean?", bash("git status --short"), "O")
        yield Step(f"Find {issue.symbol}.", self.hands.search(issue.symbol, issue.package), "L")
        if self.submit is None and not self.hands.file_tools and not self.bothers(1.3):
            yield Step("Open it.", Hands(file_tools=True).read(issue.right.path), "L")
        if self.bothers(0.5):
            yield from self.read(issue.wrong_file.path, "See how it is used.")
        if self.bothers(0.25):
            yield from self.read(f"tests/test_{issue.package}.py", "What do the tests expect?")

    def wander(self) -> Script:
        if self.submit is None and self.chance.random() < 0.5:
            while True:
                yield Step("It must be here.", bash(f"cat {self.issue.package}/core.py"), "L")
        for _ in range(self.chance.randint(2, 4)):
            paths = ["README.md", f"{self.issue.package}/__init__.py", self.issue.wrong_file.path]
            yield from self.read(self.chance.choice(paths), "Perhaps it is in here.")

    def read(self, path: str, thought: str) -> Script:
        self.read_at[path] = len(self.context.results)
        yield Step(thought, self.hands.read(path), "L")

    def edit(self, change: Replacement, thought: str) -> Script:
        seen = self.read_at.get(change.path)
        if seen is None:
            yield from self.read(change.path, "Read the definition.")
        elif not self.context.shows(seen) and self.chance.random() < 0.6:
            yield Step("Get that file back.", Call("recall_event", {"id": str(seen + 1)}), "O")
        elif not self.context.shows(seen):
            yield from self.read(change.path, "I no longer see that file.")
        yield Step(thought, self.hands.edit(change), "F")

    def verify(self, draft: Replacement) -> Script:
        issue = self.issue
        example = bash(f"python - <<'END' 2>&1 | tail -2\n{issue.check(0)}END")
        example = REPRODUCE if self.has_script else example
        result = yield Step("Try the example.", example, "V")
        if "Error" in result.output and draft is issue.slip:
            mended = Replacement(draft.path, draft.new, issue.right.new)
            yield from self.edit(mended, "I mistyped that.")
            yield Step("Once more.", example, "V")
        elif "Error" in result.output and self.bothers(0.6):
            yield Step("Wrong place; undo it.", bash(f"git checkout {draft.path}"), "F")
            second = issue.right if self.bothers() else issue.partial
            yield from self.edit(second, "The cause is here.")
            yield Step("Once more.", example, "V")
        if self.bothers(1.2):
            yield Step("Run the tests.", TESTS, "V")
        # With no plan to tick off, it is less sure that it has finished.
        if self.bothers(0.2 if self.plans else 0.9):
            yield Step("Review the change.", bash("git diff"), "V")
        if not self.plans and self.bothers(0.7):
            yield Step("Does it still import?", bash(f"python -c 'import {issue.package}'"), "V")
