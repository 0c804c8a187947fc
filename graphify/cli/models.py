"""The options and messages of the commands that can call a model.

The backends are imported only once the user has named one.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, NamedTuple

from graphify.cli import summary, terminal
from graphify.cli.arguments import Option
from graphify.cli.progress import progress
from graphify.features.semantic.consent import HOW_TO_NAME, consent
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.text import count, one_line

if TYPE_CHECKING:
    from graphify.features.semantic.backends.providers import Backend
    from graphify.features.semantic.label import Labelling
    from graphify.features.semantic.model_pass import ModelPass
    from graphify.features.semantic.model_run import Notice, Result
    from graphify.model.settings import Settings
    from graphify.project.project import Project

BackendName = Annotated[
    str | None,
    Option(
        "--backend",
        "Use a model: claude, openai, gemini, kimi, deepseek, azure, bedrock, ollama, the base "
        "URL of an OpenAI-compatible server, or none. Source code is never sent.",
        "NAME",
    ),
]
Model = Annotated[
    str | None, Option("--model", "The backend's model, or Azure's deployment.", "NAME")
]
Mode = Annotated[
    str | None,
    Option(
        "--mode",
        "`deep` asks the model for more inferred edges.",
        "standard|deep",
        offers=("standard", "deep"),
    ),
]
DryRun = Annotated[bool, Option("--dry-run", "Call no model, and list what it would be sent.")]
MaxTokens = Annotated[
    int | None,
    Option("--max-tokens", "Stop before the run uses N tokens, in and out.", "N", least=1),
]
TokenBudget = Annotated[
    int | None,
    Option(
        "--token-budget",
        "Send about N tokens of text in a request. By default 6000.",
        "N",
        least=100,
    ),
]
Concurrency = Annotated[
    int | None,
    Option(
        "--max-concurrency",
        "Requests at a time. By default 4; 1 for ollama or a URL.",
        "N",
        least=1,
    ),
]
Timeout = Annotated[
    int | None,
    Option("--api-timeout", "How long to wait for a reply. By default 600.", "SECONDS", 1),
]
BatchSize = Annotated[
    int | None, Option("--batch-size", "Communities in a request. By default 25.", "N", least=1)
]


class Flags(NamedTuple):
    backend: str | None
    model: str | None
    dry_run: bool
    max_tokens: int | None
    concurrency: int | None
    timeout: int | None


def is_deep(mode: str | None) -> bool:
    if mode not in (None, "standard", "deep"):
        raise UsageError(f"--mode is `{mode}`. Give it standard or deep.")
    return mode == "deep"


def chosen(project: Project, settings: Settings, flags: Flags) -> Backend | str:
    """Return the backend to use; else why a named one is not used, or "" if none is named."""
    given = consent(project, settings, flags.backend, flags.model)
    if not given.backend:
        return given.refusal
    from graphify.features.semantic.backends.providers import Backend

    return Backend.named(given.backend, given.model, given.origin)


def no_model(refusal: str) -> str:
    return f"No model is called: {refusal}." if refusal else f"No backend is named. {HOW_TO_NAME}"


def read_sources(backend: Backend, flags: Flags, work: ModelPass) -> str:
    """Run the semantic pass, and return what went wrong; "" if nothing did."""
    for line in _by_reason("Not sent", work.withheld):
        terminal.say(line)
    if not work:
        terminal.say("No document or image is waiting for a model.")
        return ""
    notice = work.notice()
    if not (result := _run(backend, flags, work, notice, count(len(notice.items), "file"))):
        return ""
    found = count(work.concepts, "concept")
    terminal.say(f"Read {count(len(result.done), 'file')}: {found}. {_usage(result)}")
    if work.dropped:
        reasons = ", ".join(f"{reason} ({n:,})" for reason, n in sorted(work.dropped.items()))
        terminal.say(f"  Dropped from the replies: {reasons}")
    return _ending(backend, result, f"{count(work.files - len(result.done), 'file')} still pending")


def name_communities(backend: Backend, flags: Flags, work: Labelling) -> str:
    """Run `label`, and return what went wrong; "" if nothing did."""
    if not work:
        terminal.say("No community is waiting for a name. `graphify label --force` renames them.")
        return ""
    notice = work.notice()
    what = f"the file and symbol names of {summary.communities(len(notice.items))}"
    if not (result := _run(backend, flags, work, notice, what)):
        return ""
    terminal.say(f"Named {summary.communities(len(result.done))}. {_usage(result)}")
    left = summary.communities(len(notice.items) - len(result.done))
    return _ending(backend, result, f"{left} still to name")


def _run(
    backend: Backend, flags: Flags, work: ModelPass | Labelling, notice: Notice, what: str
) -> Result | None:
    from graphify.features.semantic.model_run import Limits

    tokens = count(sum(notice.items.values()), "token")
    cap = f", stopping before {flags.max_tokens:,} with replies" if flags.max_tokens else ""
    plan = (
        f"{what} to {backend.url} (model {one_line(backend.model)}): about {tokens} in "
        f"{count(notice.requests, 'request')}{cap}."
    )
    if flags.dry_run:
        terminal.say(f"Would send {plan}")
        for name, size in notice.items.items():
            terminal.say(f"{size:>9,}  {one_line(name)}")
        return None
    sys.stdout.flush()  # So that a log has the notice after the build's summary.
    limits = Limits(flags.max_tokens, flags.concurrency, flags.timeout)
    try:
        with progress() as show:
            return work.run(backend, limits, lambda: terminal.warn(f"Sending {plan}"), show)
    except KeyboardInterrupt:
        terminal.warn("Interrupted. Finished replies are kept: run it again to go on.")
        raise


def _usage(result: Result) -> str:
    usage = result.usage
    lost = f", {usage.unanswered:,} of them unanswered" if usage.unanswered else ""
    return (
        f"Used {'about ' if usage.estimated else ''}{count(usage.input_tokens, 'token')} in and "
        f"{usage.output_tokens:,} out, in {count(usage.requests, 'request')}{lost}."
    )


def _ending(backend: Backend, result: Result, left: str) -> str:
    from graphify.features.semantic.backends.caller import CAPPED

    for line in _by_reason("Failed", result.failed):
        terminal.say(f"  {line}")
    if result.stopped == CAPPED:
        terminal.say(f"Stopped, since {CAPPED}: {left}. Run it again to go on, or raise the cap.")
    elif result.stopped:
        return (
            f"{backend.url}: {result.stopped}. {_mend(backend, result.stopped)}"
            f"Finished work is kept, with {left}: run it again to go on."
        )
    if result.failed:
        return f"The model failed, with {left}. Run it again, or try another --model."
    return ""


def _mend(backend: Backend, reason: str) -> str:
    if reason.startswith(("HTTP 401", "HTTP 403")):
        key = "your AWS credentials" if backend.name == "bedrock" else backend.key_variable
        return f"Check {key}. "
    if reason.startswith(("HTTP 3", "HTTP 404", "HTTP 405")):
        return "Check the address and --model. "
    return "Check the address, and that the server runs. " if "connect" in reason else ""


def fail_if(problem: str) -> None:
    if problem:
        raise GraphifyError(problem)


def _by_reason(verb: str, reasons: Mapping[str, str]) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for name, reason in sorted(reasons.items()):
        names.setdefault(reason, []).append(one_line(name))
    return (f"{verb} ({reason}): {summary.first(found, 3)}" for reason, found in names.items())
