"""What the command asks of ansible-playbook, and the answer. An answer holds nothing secret."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from plugins.plugin_utils.plans.names import Json, Key

type Action = Literal["created", "changed", "restarted", "deleted"]
type Verdict = Literal["accepted", "refused", "failed", "unchecked"]


class Release(BaseModel):
    """The chart, rendered with the user's values."""

    namespace: str
    environ: dict[str, str]
    secret_files: dict[str, tuple[str, str]]
    """The Secret and the key behind each file that the operator mounts."""
    objects: list[Json]
    unchecked: list[str]


class Connection(BaseModel):
    kubeconfig: Path
    context: str
    environ: dict[str, str]
    """The user's own, which a credential plugin needs."""


class Job(BaseModel):
    release: Release
    source: Connection | list[Json]
    cluster_domain: str
    ask_control: bool
    answer_file: Path = Path()


class Effect(BaseModel):
    action: Action
    kind: str
    namespace: str
    name: str
    fields: list[str] = []


class Entry(BaseModel):
    """What would become of one object that the operator looks after."""

    kind: str
    namespace: str
    name: str
    verdict: Verdict = "accepted"
    message: str = ""
    effects: list[Effect] = []
    control_changes: list[str] = []
    warnings: list[str] = []


class Answer(BaseModel):
    objects: list[Entry] = []
    left_alone: list[Key] = []
    """Objects of a watched kind that do not ask for the operator."""
    unchecked: list[str] = []
    error: str = ""


def key_of(resource: Json) -> Key:
    metadata = resource["metadata"]
    return Key(resource["kind"], metadata.get("namespace", ""), metadata["name"])
