"""The tools that a harness can offer, and the ways in which an agent reads and writes files."""

import shlex
from dataclasses import dataclass

from workspace import Result, Workspace

FILE_TOOLS = ("read_file", "write_file", "edit_file", "grep_text")


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, str]


@dataclass(frozen=True)
class Replacement:
    path: str
    old: str
    new: str


def bash(command: str) -> Call:
    return Call("bash", {"command": command})


def execute(call: Call, space: Workspace) -> Result:
    given = call.arguments
    match call.tool:
        case "bash":
            return space.shell(given["command"])
        case "grep_text":
            return space.shell(shlex.join(["git", "grep", "-n", given["query"], given["path"]]))
        case "read_file":
            lines = space.read(given["path"]).splitlines()
            return Result("".join(f"{n}\t{line}\n" for n, line in enumerate(lines, 1)))
        case "write_file":
            space.write(given["path"], given["content"])
            return Result("Written.")
        case "edit_file":
            text = space.read(given["path"])
            if text.count(given["old_text"]) != 1:
                return Result("Error: old_text must occur once in the file.", 1)
            space.write(given["path"], text.replace(given["old_text"], given["new_text"]))
            return Result("Edited.")
        case "update_plan":
            return Result("Plan saved.")
    raise ValueError(f"no tool is called {call.tool}")


@dataclass(frozen=True)
class Hands:
    """Turns what an agent wants into a call: of a file tool where it has them, else of bash."""

    file_tools: bool

    def read(self, path: str) -> Call:
        return Call("read_file", {"path": path}) if self.file_tools else bash(f"cat {path}")

    def search(self, word: str, folder: str) -> Call:
        if self.file_tools:
            return Call("grep_text", {"query": word, "path": folder})
        return bash(f"grep -n {word} {folder}/*.py")

    def write(self, path: str, text: str) -> Call:
        if self.file_tools:
            return Call("write_file", {"path": path, "content": text})
        return bash(f"cat > {path} <<'END'\n{text}END")

    def edit(self, change: Replacement) -> Call:
        path, old, new = change.path, change.old, change.new
        if self.file_tools:
            return Call("edit_file", {"path": path, "old_text": old, "new_text": new})
        if not set(old + new) & set("\n\\|&*['"):
            return bash(f"sed -i 's|{old}|{new}|' {path}")
        script = f"text = open({path!r}).read()\n"
        script += f"text = text.replace({old!r}, {new!r})\n"
        script += f"open({path!r}, 'w').write(text)\n"
        return bash(f"python - <<'END'\n{script}END")
