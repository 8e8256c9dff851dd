"""Meshwright, as a pod made from the template of the chart's Deployment.

The Deployment itself cannot replace a pod while kube-controller-manager is paused.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from bench.api import Api, Json
from bench.objects import LABELS, OURS, PODS, PREFIX
from bench.usage import Container, read_processes
from lab.chart import NAMESPACE, RELEASE
from lab.cluster import kubectl
from lab.shell import LabError, wait_for

_DEPLOYMENT = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/{RELEASE}"
_LEASE = f"/apis/coordination.k8s.io/v1/namespaces/{NAMESPACE}/leases/{RELEASE}"


@contextmanager
def deployment_stopped(api: Api) -> Iterator[Json]:
    """Scale the chart's Deployment to zero for a while. Yields its pod template."""
    api.patch(_DEPLOYMENT, {"spec": {"replicas": 0}})
    try:
        _remove_pods(api)
        wait_for("the chart's pod to end", lambda: not api.metadata(PODS, f"app.kubernetes.io/name={RELEASE}"))
        yield api.get(_DEPLOYMENT)["spec"]["template"]
    finally:
        api.patch(_DEPLOYMENT, {"spec": {"replicas": 1}})


class Meshwright:
    def __init__(self, api: Api, template: Json) -> None:
        self._api = api
        self._template = template
        self._pod = ""
        self._container: Container | None = None

    def version(self) -> str:
        return str(self._template["metadata"]["labels"]["app.kubernetes.io/version"])

    def start(self) -> float:
        # Bound by hand, since the node may be cordoned. Never restarted, so that a crash cannot go unnoticed.
        overrides = {"nodeName": self._api.metadata("/api/v1/nodes")[0]["name"], "restartPolicy": "Never"}
        metadata = {"generateName": f"{PREFIX}{RELEASE}-", "labels": self._template["metadata"]["labels"] | LABELS}
        pod = self._api.create(PODS, {"metadata": metadata, "spec": self._template["spec"] | overrides})
        self._pod = pod["metadata"]["name"]
        wait_for("Meshwright's container", self._find_container)
        wait_for("Meshwright to take the Lease", self._leads)
        return min(process.started for process in read_processes(self.pids()).values())

    def stop(self) -> None:
        self._container = None
        _remove_pods(self._api)

    def check(self) -> None:
        if self._container and not self._container.pids():
            log = kubectl("logs", "--namespace", NAMESPACE, self._pod, "--tail=10")
            raise LabError(f"Meshwright's container ended or was killed for lack of memory. Its last lines:\n{log}")
        if self._container and self._container.oom_kills():
            raise LabError("a process of Meshwright was killed for lack of memory")

    def pids(self) -> set[int]:
        return self._running.pids()

    def cpu_seconds(self) -> float:
        return self._running.cpu_seconds()

    def memory(self) -> int:
        return self._running.working_set()

    @property
    def _running(self) -> Container:
        assert self._container, "Meshwright has been started"
        return self._container

    def _find_container(self) -> bool:
        for status in self._api.get(f"{PODS}/{self._pod}")["status"].get("containerStatuses", []):
            if "containerID" in status:
                self._container = Container(status["containerID"].removeprefix("containerd://"))
        return self._container is not None

    def _leads(self) -> bool:
        self.check()
        return str(self._api.get(_LEASE)["spec"].get("holderIdentity")).startswith(f"{self._pod}_")


def _remove_pods(api: Api) -> None:
    api.delete(PODS, labelSelector=OURS)
    wait_for("Meshwright's pod to end", lambda: not api.metadata(PODS, OURS))
