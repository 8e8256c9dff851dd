"""The real cluster, which gets reads and dry runs only."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import httpx2
import yaml
from lightkube import ConfigError, KubeConfig
from lightkube.config.models import NameValue, UserExec

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube, manifest_of
from plugins.plugin_utils.plans.names import Json, Key

from . import PreviewError
from .job import Connection, key_of
from .merging import patch_between
from .schemas import custom_kinds, with_defaults

# An admission controller's refusal is a 403 too.
_LACKS_RIGHTS = re.compile(r'cannot \w+ resource "|attempting to grant RBAC permissions')


def find_connection(path: str | None, context: str | None, environ: Mapping[str, str]) -> Connection:
    """As with kubectl, the first file that sets something wins."""
    listed = [path] if path else list(filter(None, environ.get("KUBECONFIG", "").split(":"))) or ["~/.kube/config"]
    files = [file for name in listed if (file := Path(name).expanduser().absolute()).is_file()]
    if not files:
        raise PreviewError(f"there is no kubeconfig at {':'.join(listed)}; give --kubeconfig, or -f for manifests")
    configs = {file: _load(file) for file in files}
    context = context or next(filter(None, (config.current_context for config in configs.values())), None)
    if not context:
        raise PreviewError(f"{files[0]} has no current context; give --context")
    for file, config in configs.items():
        if found := config.contexts.get(context):
            if found.cluster not in config.clusters or found.user not in config.users:
                raise PreviewError(f"{file} lacks the cluster or the user of its context {context}")
            return Connection(kubeconfig=file, context=context, environ=dict(environ))
    raise PreviewError(f"there is no context {context} in {':'.join(listed)}")


def _load(file: Path) -> KubeConfig:
    try:
        return KubeConfig.from_file(file)
    except OSError as error:
        raise PreviewError(f"cannot read {file}: {error.strerror}") from None
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError):
        raise PreviewError(f"{file} is not a kubeconfig with clusters, contexts and users") from None


class _DryKube(Kube):
    def __init__(self, config: KubeConfig) -> None:
        super().__init__(config)
        self._http.event_hooks["request"].append(self._make_dry)

    @staticmethod
    def _make_dry(request: httpx2.Request) -> None:
        if request.method != "GET":
            request.url = request.url.copy_set_param("dryRun", "All")


class Cluster:
    def __init__(self, connection: Connection, unchecked: set[str]) -> None:
        config = _load(connection.kubeconfig)
        config.current_context = connection.context
        user = config.users[str(config.contexts[connection.context].user)]
        if user.exec:
            if not shutil.which(user.exec.command):
                raise PreviewError(f"the context {connection.context} needs {user.exec.command}, which is not on PATH")
            _prepare_plugin(user.exec, connection.environ)
        try:
            self._kube = _DryKube(config)
        except (ConfigError, OSError, ValueError) as error:
            raise PreviewError(f"cannot use the context {connection.context}: {error}") from None
        self._unchecked = unchecked

    def get(self, key: Key) -> Json | None:
        found = self._kube.get(*key)
        return found and _as_ours(key.kind, found)

    def items(self, kind: str, namespace: str) -> list[Json]:
        selectors = {"fieldSelector": "type!=helm.sh/release.v1"} if kind == "Secret" else {}
        try:
            return [
                _as_ours(kind, one) for page in self._kube.pages(kind, namespace, selectors) for one in page["items"]
            ]
        except CallError as error:
            # The kind's CRD is not installed.
            if error.status == 404:
                return []
            raise

    def try_write(self, stored: Json | None, wanted: Json, *, apply: bool) -> Json | None:
        """What the API server would make of `wanted`, or None if it cannot tell. Raises CallError if it refuses."""
        key = key_of(wanted)
        if key.kind in custom_kinds():
            # The chart would replace the cluster's CRD.
            return None
        try:
            if apply:
                return self._kube.apply(wanted)
            if not stored:
                return self._kube.create(*key, wanted)
            # The overlay's versions mean nothing to the API server.
            patch = patch_between(stored, wanted)
            patch.get("metadata", {}).pop("resourceVersion", None)
            return self._kube.patch(*key, patch)
        except CallError as error:
            if error.status == 403 and _LACKS_RIGHTS.search(str(error)):
                self._unchecked.add(
                    "You may not write some objects, so those got no dry run. "
                    "A refusal, or a restart that is due only to a removed field, may be missing."
                )
            elif error.status != 404:
                raise
            elif 'namespaces "' in str(error):
                self._unchecked.add(f"The namespace {key.namespace} does not exist, so nothing in it got a dry run.")
            return None


def _prepare_plugin(plugin: UserExec, environ: dict[str, str]) -> None:
    """lightkube knows the protocol only by its beta name, and does not tell the plugin which version is wanted."""
    request = {"apiVersion": plugin.apiVersion, "kind": "ExecCredential", "spec": {"interactive": False}}
    variables = environ | {"KUBERNETES_EXEC_INFO": json.dumps(request)}
    plugin.env = [NameValue(name=name, value=value) for name, value in variables.items()] + (plugin.env or [])
    plugin.apiVersion = "client.authentication.k8s.io/v1beta1"


def _as_ours(kind: str, resource: Json) -> Json:
    """A list's items have no kind, and another operator's CRD may lack our defaults."""
    metadata = resource["metadata"]
    resource = manifest_of(kind, metadata.get("namespace", ""), metadata["name"], resource)
    return with_defaults(resource) if kind in custom_kinds() else resource
