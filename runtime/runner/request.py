"""What the SDK asks for: its command line, and the directory that it has filled."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class ObjectKey(NamedTuple):
    kind: str
    namespace: str
    name: str


class Lane(NamedTuple):
    """Runs that are likely to be slow together."""

    kind: str
    tailnet: str


@dataclass(frozen=True)
class Request:
    arguments: list[str]
    directory: Path
    ident: str
    role: Path
    key: ObjectKey
    lane: Lane
    extra_vars: str
    events_socket: str
    events_path: str

    @property
    def artifacts(self) -> Path:
        return self.directory / "artifacts" / self.ident

    def discard_inputs(self) -> None:
        """The SDK writes them again for the next run, and until then they would take the pod's memory."""
        for name in ("env", "inventory", "project"):
            shutil.rmtree(self.directory / name, ignore_errors=True)


def read_request(arguments: list[str]) -> Request:
    """Parse `run DIRECTORY --role NAME --roles-path PATH -i IDENT ...`."""

    def option(name: str) -> str:
        return arguments[arguments.index(name, 2) + 1]

    directory = Path(arguments[1])
    settings = json.loads((directory / "env/settings").read_bytes())
    extra_vars = (directory / "env/extravars").read_text(encoding="utf-8")
    variables = json.loads(extra_vars)
    namespace, name = (variables["ansible_operator_meta"][field] for field in ("namespace", "name"))
    # The directory ends in KIND/NAMESPACE/NAME, or in KIND/NAME.
    kind = directory.parts[-3 if namespace else -2]
    tailnet = variables.get("tailnet") or ""
    return Request(
        arguments=arguments,
        directory=directory,
        ident=option("-i"),
        role=Path(option("--roles-path"), option("--role")),
        key=ObjectKey(kind, namespace, name),
        lane=Lane(kind, str(tailnet.get("__ansible_unsafe", "") if isinstance(tailnet, dict) else tailnet)),
        extra_vars=extra_vars,
        events_socket=settings["runner_http_url"],
        events_path=settings["runner_http_path"],
    )
