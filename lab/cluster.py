"""kubectl in the running lab, from inside or outside its network."""

import json
from base64 import b64decode
from collections.abc import Mapping

from lab.paths import EXEC, LAB
from lab.shell import Argument, LabError, render, run

NAMESPACE = "lab"


def kubectl(*arguments: Argument, stdin: str = "") -> str:
    return run(EXEC, "kubectl", *arguments, stdin=stdin)


def apply_manifest(file: str, **values: object) -> None:
    kubectl("apply", "--server-side", "--filename=-", stdin=render(LAB / "manifests" / file, **values))


def write_secret(name: str, data: Mapping[str, str]) -> None:
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data}
    kubectl("create", "--namespace", NAMESPACE, "--filename=-", stdin=json.dumps(secret))


def read_secret(name: str, key: str) -> str:
    secret = json.loads(kubectl("get", "--namespace", NAMESPACE, "secret", name, "--output=json"))
    return b64decode(secret["data"][key]).decode()


def wait_until(condition: str, resource: str, namespace: str = NAMESPACE) -> None:
    """Wait for a true condition. A failure says what the cluster knows about the cause."""
    try:
        kubectl("wait", "--namespace", namespace, f"--for=condition={condition}", resource, "--timeout=120s")
    except LabError as error:
        raise LabError(f"{error}\n{kubectl('describe', '--namespace', namespace, resource)}") from error


def on_laptop(*command: str) -> str:
    return kubectl("exec", "--namespace", NAMESPACE, "laptop", "--", *command)
