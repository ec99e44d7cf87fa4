"""Episodes and verdicts in the shapes that real harnesses write."""

from collections.abc import Iterator, Mapping

from context import SUMMARY
from harness import Episode, Turn
from issues import ROOT, Evaluation

Json = dict[str, object]


def atif(episode: Episode, system: str, task: str) -> Json:
    steps: list[Json] = [
        {"source": "system", "message": system},
        {"source": "user", "message": task},
    ]
    for number, turn in enumerate(episode.turns, 1):
        steps.extend(atif_steps(turn, call_id=str(number)))
    return {
        "schema_version": "ATIF-v1.7",
        "agent": {
            "name": "toy-harness",
            "version": "1",
            "model_name": episode.model.name,
            "tool_definitions": [{"function": {"name": name}} for name in episode.tools],
        },
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        "final_metrics": {"total_cost_usd": episode.cost()},
    }


def atif_steps(turn: Turn, call_id: str) -> Iterator[Json]:
    step: Json = {"source": "agent", "message": turn.step.thought}
    if call := turn.step.call:
        result: Json = {"source_call_id": call_id, "content": turn.result.output}
        if turn.result.status:
            result["extra"] = {"is_error": True}
        step["tool_calls"] = [
            {"tool_call_id": call_id, "function_name": call.tool, "arguments": call.arguments}
        ]
        step["observation"] = {"results": [result]}
    yield {**step, "metrics": usage(turn)}
    for event in turn.events:
        yield {
            "source": "system",
            "message": SUMMARY if event == "compaction" else "Elided old results.",
            "extra": {"context_management": {"type": event}},
        }


def usage(turn: Turn) -> Json:
    return {"prompt_tokens": turn.input_tokens, "completion_tokens": turn.output_tokens}


def harbor_result(episode: Episode, task: str, trial: str, passed: bool) -> Json:
    return {
        "task_name": task,
        "trial_name": trial,
        "source": "toy-terminal",
        "agent_info": {
            "name": "toy-harness",
            "version": "1",
            "model_info": {"name": episode.model.name},
        },
        "agent_result": {
            "n_input_tokens": episode.input_tokens(),
            "n_output_tokens": episode.output_tokens(),
            "cost_usd": episode.cost(),
        },
        "verifier_result": {"rewards": {"reward": float(passed)}},
        "exception_info": None,
        "finished_at": "2026-01-01T00:00:00Z",
    }


def mini_swe_agent(episode: Episode, system: str, task: str, task_id: str, patch: str) -> Json:
    messages: list[Json] = [
        {"role": "system", "content": system},
        {"role": "user", "content": task},
    ]
    for turn in episode.turns:
        assert turn.step.call, "this harness wants a command in every reply"
        reply = (
            f"THOUGHT: {turn.step.thought}\n\n```bash\n{turn.step.call.arguments['command']}\n```"
        )
        extra = {"response": {"usage": usage(turn)}}
        messages.append({"role": "assistant", "content": reply, "extra": extra})
        status, output = turn.result.status, turn.result.output
        shown = f"<returncode>{status}</returncode>\n<output>\n{output}</output>"
        messages.append({"role": "user", "content": patch if turn is episode.turns[-1] else shown})
    return {
        "info": {
            "exit_status": episode.ending,
            "submission": patch,
            "model_stats": {"instance_cost": episode.cost(), "api_calls": len(episode.turns)},
            "config": {"model": {"model_name": episode.model.name}, "environment": {"cwd": ROOT}},
        },
        "messages": messages,
        "trajectory_format": "mini-swe-agent-1",
        "instance_id": task_id,
    }


def task_report(task_id: str, evaluation: Evaluation) -> Json:
    def by_outcome(tests: Mapping[str, bool]) -> Json:
        return {
            "success": [name for name, passed in tests.items() if passed],
            "failure": [name for name, passed in tests.items() if not passed],
        }

    return {
        task_id: {
            "patch_is_None": False,
            "patch_exists": True,
            "patch_successfully_applied": True,
            "resolved": evaluation.resolved(),
            "tests_status": {
                "FAIL_TO_PASS": by_outcome(evaluation.fail_to_pass),
                "PASS_TO_PASS": by_outcome(evaluation.pass_to_pass),
            },
        }
    }


def run_report(resolved: list[str], unresolved: list[str], empty: list[str]) -> Json:
    groups = {
        "submitted": sorted(resolved + unresolved + empty),
        "completed": sorted(resolved + unresolved),
        "resolved": resolved,
        "unresolved": unresolved,
        "empty_patch": empty,
        "error": [],
    }
    return {
        "total_instances": len(groups["submitted"]),
        **{f"{name}_instances": len(ids) for name, ids in groups.items()},
        **{f"{name}_ids": ids for name, ids in groups.items()},
        "schema_version": 2,
    }
