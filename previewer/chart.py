"""The operator's settings, read from what the chart renders."""

import os
import subprocess

import yaml

from plugins.plugin_utils.clients.kube import RESOURCES
from plugins.plugin_utils.plans.inputs import InvalidInputError
from plugins.plugin_utils.plans.names import Json
from plugins.plugin_utils.plans.settings import parse_settings

from . import ROOT, PreviewError
from .job import Release


def render(name: str, namespace: str, value_files: list[str], values: list[str]) -> Release:
    options = [*(f"--values={file}" for file in value_files), *(f"--set={value}" for value in values)]
    command = ["helm", "template", f"--kubeconfig={os.devnull}", f"--namespace={namespace}", *options]
    try:
        helm = subprocess.run([*command, "--set=installCRDs=false", "--", name, ROOT / "chart"], capture_output=True)
    except FileNotFoundError:
        raise PreviewError("helm is not on PATH; ./preview installs it") from None
    if helm.returncode:
        complaint = helm.stderr.decode(errors="replace").partition("\nUse --debug")[0]
        raise PreviewError(f"Helm cannot render the chart: {complaint.removeprefix('Error: ').strip()}")
    objects = [one for one in yaml.load_all(helm.stdout, yaml.CSafeLoader) if one and one["kind"] in RESOURCES]
    deployment = next(one for one in objects if one["kind"] == "Deployment")["spec"]
    if not deployment["replicas"]:
        raise PreviewError("with these values the operator would not run; check suspend and operatorConfig.replicas")
    pod = deployment["template"]["spec"]
    variables = {variable["name"]: _value(variable, namespace, name) for variable in pod["containers"][0]["env"]}
    environ = {variable: value for variable, value in variables.items() if value is not None}
    try:
        parse_settings(environ)
    except InvalidInputError as error:
        raise PreviewError(f"the operator would not start with these values: {error}") from None
    return Release(
        namespace=namespace,
        environ=environ,
        secret_files=_secret_files(pod),
        objects=objects,
        unchecked=[
            f"The operator's variable {variable} comes from another object, and is taken as unset."
            for variable in sorted(variables.keys() - environ.keys())
        ],
    )


def _value(variable: Json, namespace: str, pod_name: str) -> str | None:
    if "valueFrom" not in variable:
        return str(variable.get("value") or "").replace("$$", "$")
    field = variable["valueFrom"].get("fieldRef", {}).get("fieldPath")
    return {"metadata.namespace": namespace, "metadata.name": pod_name}.get(field)


def _secret_files(pod: Json) -> dict[str, tuple[str, str]]:
    container = pod["containers"][0]
    secrets = {volume["name"]: volume["secret"] for volume in pod["volumes"] if "secret" in volume}
    mounted = {mount["mountPath"]: secrets.get(mount["name"]) for mount in container["volumeMounts"]}
    files = {}
    for path in (str(variable.get("value")) for variable in container["env"]):
        directory, _, file = path.rpartition("/")
        if secret := mounted.get(directory):
            keys = {item["path"]: item["key"] for item in secret.get("items", [])}
            files[path] = (secret["secretName"], keys.get(file, file))
    return files
