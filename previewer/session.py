"""A preview's parts, put together in ansible-playbook's process."""

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.plans.names import Key
from plugins.plugin_utils.plans.networks import parse_networks
from plugins.plugin_utils.plans.settings import parse_settings
from plugins.plugin_utils.plans.summaries import secret_text

from . import PreviewError
from .cluster import Cluster
from .control import STAND_IN, ControlServers
from .files import Files
from .job import Answer, Job
from .overlay import Overlay
from .simulation import RunRole, Simulation


class Session:
    def __init__(self, job: Job) -> None:
        self._release = job.release
        self._unchecked = unchecked = set(job.release.unchecked)
        self.resolv_conf = f"search {job.release.namespace}.svc.{job.cluster_domain} svc.{job.cluster_domain}\n"
        settings, source = parse_settings(job.release.environ, self.resolv_conf), job.source
        origin = Files(source, settings, unchecked) if isinstance(source, list) else Cluster(source, unchecked)
        self._overlay = Overlay(origin, settings["namespace"])
        self.control = ControlServers(unchecked, source if isinstance(source, list) else None, ask=job.ask_control)
        self.simulation = Simulation(self._overlay, settings, parse_networks(job.release.environ))

    def read_credential(self, path: str) -> str:
        name, key = self._release.secret_files.get(path, ("", ""))
        secret = self._overlay.get(Key("Secret", self._release.namespace, name)) if name else None
        value = secret_text(secret or {}).get(key, "").strip()
        return value if value and value.isascii() and value.isprintable() else STAND_IN

    def answer(self, run_role: RunRole) -> Answer:
        try:
            for resource in self._release.objects:
                if resource["kind"] in ("Secret", "ServiceAccount"):
                    self._overlay.assume(resource)
            entries = self.simulation.settle(run_role)
        except CallError as error:
            raise PreviewError(str(error)) from None
        if any(entry.control_changes for entry in entries):
            self._unchecked.add(
                "The control server may yet refuse a change, such as a key with a tag that is not ours."
            )
        if any(effect.action == "restarted" for entry in entries for effect in entry.effects):
            self._unchecked.add("No pod restarts here, so the removal of what only the old pods need is not shown.")
        return Answer(objects=entries, left_alone=self.simulation.left_alone(), unchecked=sorted(self._unchecked))
