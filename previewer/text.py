"""The answer, for a reader."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from plugins.plugin_utils.plans.names import Key

from .job import Action, Answer, Effect, Entry

_SHOWN = 6
_WORDS = {"refused": "REFUSED", "failed": "FAILED", "unchecked": "unchecked"}


def render(answer: Answer) -> str:
    lines = [line for entry in answer.objects for line in (_title(entry), *(_details(entry) or ["  no change"]), "")]
    if answer.left_alone:
        names = _first_few([_title(key) for key in answer.left_alone])
        lines += ["Left alone, since they do not ask for the operator", *(f"  {name}" for name in names), ""]
    if answer.unchecked:
        lines += ["Not checked", *(f"  {note}" for note in answer.unchecked), ""]
    # A user's text must not steer the terminal, or pass for a line of ours.
    return "\n".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in [*lines, _sum(answer)])


def _title(subject: Entry | Effect | Key) -> str:
    return f"{subject.kind} {'/'.join(filter(None, (subject.namespace, subject.name)))}".strip()


def _details(entry: Entry) -> list[str]:
    rows = [row for effect in entry.effects for row in _effect_rows(effect)]
    rows += [("control", change) for change in entry.control_changes]
    rows += [("warning", warning) for warning in entry.warnings]
    if entry.verdict in _WORDS:
        rows.append((_WORDS[entry.verdict], entry.message))
    elif entry.message and not entry.control_changes and all(_title(one) == _title(entry) for one in entry.effects):
        # After any other change it would wait for pods, which never start here.
        rows.append(("waits", entry.message))
    return [f"  {word:<10} {text}" for word, text in rows]


def _effect_rows(effect: Effect) -> Iterator[tuple[str, str]]:
    yield effect.action, _title(effect)
    yield from (("", f"  {field}") for field in _first_few(effect.fields))


def _first_few(items: list[str]) -> list[str]:
    return items if len(items) <= _SHOWN + 1 else [*items[:_SHOWN], f"and {len(items) - _SHOWN} more"]


def _sum(answer: Answer) -> str:
    if not answer.objects:
        return "No object asks for the operator. Nothing was written."
    actions = Counter(effect.action for entry in answer.objects for effect in entry.effects)
    verdicts = Counter(str(entry.verdict) for entry in answer.objects)
    effects = ", ".join(f"{actions[action]} {action}" for action in get_args(Action.__value__))
    troubles = "".join(f", {verdicts[verdict]} {verdict}" for verdict in _WORDS if verdicts[verdict])
    return f"{len(answer.objects)} previewed{troubles}. There would be {effects}. Nothing was written."
