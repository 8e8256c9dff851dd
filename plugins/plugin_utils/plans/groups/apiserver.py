"""A kube-apiserver group: k8s-proxy behind a Tailscale Service of the group's own."""

from ..class_options import ClassOptions
from ..containerboot import LOCAL_PORT, POD_FIELDS, certificate_env
from ..intent import UNPRIVILEGED_CONTAINER, UNPRIVILEGED_POD, Program, environment
from ..lenient import json_field, parse_json
from ..names import Json, config_name, shorten
from ..observed import Observed, Pod
from ..outcome import Outcome, waiting
from ..replica import ReplicaPlan
from ..settings import Settings
from ..tailscaled import API_PROXY_FILE, serialize
from .certificates import Certificates
from .fleet import Fleet, Routing
from .ingress import advertise, served_by

_HOME = "/data"


def service_hostname(group: Json) -> str:
    written: str = group["spec"].get("kubeAPIServer", {}).get("hostname", "")
    return written or shorten(group["metadata"]["name"].replace(".", "-"))


def configured_hostname(seen: Observed) -> str:
    """The name that the replicas have been told to serve."""
    files = [config["files"] for replica in seen["replicas"] if (config := replica.get("config"))]
    proxies = [json_field(parse_json(one.get(API_PROXY_FILE, ""), dict), "APIServerProxy", dict) for one in files]
    return next(filter(None, (json_field(proxy, "ServiceName", str).removeprefix("svc:") for proxy in proxies)), "")


def route_apiserver(fleet: Fleet, hostname: str) -> tuple[Routing, str]:
    """Also returns the name to configure, which is empty until the certificate has a Secret to go to."""
    name = f"svc:{hostname}"
    issuing = [hostname for host in fleet.hosts if host.ordinal == 0 and name in served_by(host)]
    certificates = Certificates(fleet, {hostname: fleet.owner.labels()} if hostname else {}, issuing)
    routing = Routing(before=certificates.provide(), last=certificates.follow_up())
    for host in fleet.hosts:
        advertise(routing, host, [name] if certificates.is_issued(hostname) and name in served_by(host) else [])
        if hostname and not routing.advertised[host.ordinal]:
            routing.lagging.add(host.ordinal)
    return routing, hostname if certificates.has_place(hostname) and not certificates.must_start_over(hostname) else ""


def program(options: ClassOptions, settings: Settings) -> Program:
    env = {
        "TS_K8S_PROXY_CONFIG": f"kube:{settings['namespace']}/{config_name('$(POD_NAME)')}",
        "HOME": _HOME,
        **certificate_env(options),
    }
    health = {"httpGet": {"path": "/healthz", "port": LOCAL_PORT}, "periodSeconds": 1, "failureThreshold": 10}
    return Program(
        container="k8s-proxy",
        image=settings["api_proxy_image"],
        env=environment(POD_FIELDS, env),
        files=[],
        watches_config=True,
        scratch_dir=_HOME,
        ports={"metrics": LOCAL_PORT} if options.metrics else {},
        container_fields={"readinessProbe": health},
        security_context=UNPRIVILEGED_CONTAINER,
        # It listens on port 80 of loopback.
        pod_security_context=UNPRIVILEGED_POD
        | {"sysctls": [{"name": "net.ipv4.ip_unprivileged_port_start", "value": "0"}]},
    )


class ApiProxyReplica(ReplicaPlan):
    def wanted_files(self) -> dict[str, str]:
        settings = self.intent.api_proxy or {}
        config = {
            "Version": "v1alpha1",
            "App": "k8s-operator-proxygroup-kube-apiserver",
            "AuthKey": self.auth_key(),
            "State": f"kube:{self.name}",
            "LogLevel": "info",
            "Hostname": self.intent.hostnames[self.ordinal],
            "ServerURL": self.seen["settings"]["login_url"],
            "AcceptRoutes": self.accept_routes,
            "LocalPort": LOCAL_PORT,
            "HealthCheckEnabled": True,
            **settings,
            "APIServerProxy": settings["APIServerProxy"] | {"IssueCerts": self.ordinal == 0},
            **self.group_fields(),
        }
        return {API_PROXY_FILE: serialize(config)}

    def program_obstacle(self, pod: Pod) -> Outcome | None:
        if not (state := self.signed_state):
            return self.not_joined()
        named = state["prefs"] and state["prefs"]["hostname"] == self.intent.hostnames[self.ordinal]
        return None if named else waiting(f"Pod {self.name} has not loaded its new config yet.")
