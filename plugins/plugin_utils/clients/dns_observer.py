"""Read what a DNSConfig's plan depends on."""

import time

from ..plans.dnsconfig import NAMESERVER, ObservedDns, Record
from ..plans.egress import TARGET_NAME_VARIABLE
from ..plans.names import DNS_NAME, DNS_RECORD, MANAGED, PARENT_TYPE, Json, annotations_of, labels_of
from ..plans.settings import Settings
from ..plans.summaries import is_rolled_out, read_pod, read_state
from .kube import Kube


def observe_dns(kube: Kube, settings: Settings) -> ObservedDns:
    namespace = settings["namespace"]
    ages = [
        (config["metadata"]["creationTimestamp"], config["metadata"]["name"])
        for config in kube.items("DNSConfig", "", {})
    ]
    service = kube.get("Service", namespace, NAMESERVER)
    pods = kube.items("Pod", namespace, {MANAGED: "true", PARENT_TYPE: NAMESERVER})
    listed = kube.lists(("Pod", "Service"), namespace, {MANAGED: "true", DNS_RECORD: "true"})
    return ObservedDns(
        now=time.time(),
        settings=settings,
        oldest=min(ages, default=("", ""))[1],
        service_ip=service["spec"]["clusterIP"] if service else "",
        rolled_out=is_rolled_out(kube.get("Deployment", namespace, NAMESERVER)),
        pods={pod["metadata"]["name"]: read_pod(pod) for pod in pods},
        records=[record for pod in listed["Pod"] if (record := _record(kube, pod))]
        + [
            Record(name=annotations_of(one).get(DNS_NAME, ""), addresses=one["spec"].get("clusterIPs", []))
            for one in listed["Service"]
        ],
        corefile=kube.get("ConfigMap", *settings["corefile"].split("/")) if settings["corefile"] else None,
    )


def _record(kube: Kube, pod: Json) -> Record | None:
    summary, metadata = read_pod(pod), pod["metadata"]
    if not summary["ready"] or summary["terminating"]:
        return None
    if labels_of(pod)[PARENT_TYPE] == "ingress":
        secret = kube.get("Secret", metadata["namespace"], metadata["name"])
        device = read_state(secret)["device"] if secret else None
        name = device["name"] if device else ""
    else:
        env = [variable for container in pod["spec"]["containers"] for variable in container.get("env", [])]
        name = next((variable["value"] for variable in env if variable["name"] == TARGET_NAME_VARIABLE), "")
    return Record(name=name.removesuffix("."), addresses=[entry["ip"] for entry in pod["status"]["podIPs"]])
