"""The program in Tailscale's proxy image, which runs tailscaled from our config files."""

from .class_options import ClassOptions
from .intent import CONFIG_DIR, UNPRIVILEGED_CONTAINER, UNPRIVILEGED_POD, Intent, Program, environment
from .lenient import json_field, parse_json
from .observed import Pod, State
from .outcome import Outcome, stalled, waiting
from .replica import ReplicaPlan
from .routes import routes_in_effect
from .serve import NO_CERTIFICATES, NO_HTTPS, as_loaded, serialize_serve, serves_https
from .settings import Settings
from .tailscaled import (
    ADDRESS_MAP_FILE,
    CONFIG_FILE,
    FORWARDS_VARIABLE,
    GROUP_CONFIG_FILE,
    SERVE_FILE,
    TARGET_VARIABLE,
    serialize,
    tailscaled_config,
)

LOCAL_PORT = 9002
_DEBUG_PORT = 9001
POD_FIELDS = {"POD_IP": "status.podIP", "POD_NAME": "metadata.name", "POD_UID": "metadata.uid"}
_STAGING_DIRECTORY = "https://acme-staging-v02.api.letsencrypt.org/directory"
_LONGEST_PATIENCE = 256
_FILE_VARIABLES = {SERVE_FILE: "TS_SERVE_CONFIG", ADDRESS_MAP_FILE: FORWARDS_VARIABLE}


def program(intent: Intent, options: ClassOptions, settings: Settings) -> Program:
    metrics, debug = (wanted and not intent.redirects_pod_ip for wanted in (options.metrics, options.debug))
    pod_ip = "[$(POD_IP)]" if settings["ipv6_pods"] else "$(POD_IP)"
    # Never a wildcard address, which the tailnet could reach. Load balancers and groups check health from outside.
    local_address = pod_ip if metrics or intent.load_balancers or intent.sharing else "127.0.0.1"
    env = {
        "TS_USERSPACE": str(intent.userspace).lower(),
        "TS_KUBE_SECRET": "$(POD_NAME)",
        "TS_EXPERIMENTAL_VERSIONED_CONFIG_DIR": f"{CONFIG_DIR}/$(POD_NAME)",
        "TS_EXPERIMENTAL_SERVICE_AUTO_ADVERTISEMENT": "false",
        "TS_DEBUG_FIREWALL_MODE": settings["firewall_mode"],
        "TS_ENABLE_HEALTH_CHECK": "true",
        "TS_LOCAL_ADDR_PORT": f"{local_address}:{LOCAL_PORT}",
        **intent.env,
    }
    ports = {}
    if metrics:
        env["TS_ENABLE_METRICS"], ports["metrics"] = "true", LOCAL_PORT
    elif options.host_network:
        # The scheduler then keeps two proxies off one node, where they would share this port and the tunnel device.
        ports["health"] = LOCAL_PORT
    if debug:
        env["TS_DEBUG_ADDR_PORT"], ports["debug"] = f"{pod_ip}:{_DEBUG_PORT}", _DEBUG_PORT
        env["TS_TAILSCALED_EXTRA_ARGS"] = "--debug=$(TS_DEBUG_ADDR_PORT)"
    files = _further_files(intent)
    env |= {_FILE_VARIABLES[name]: f"{CONFIG_DIR}/$(POD_NAME)/{name}" for name in files}
    if "TS_SERVE_CONFIG" in env:
        env |= certificate_env(options)
    return Program(
        container="tailscale",
        image=settings["image"],
        pull_policy="Always",
        env=environment(POD_FIELDS | ({"POD_IPS": "status.podIPs"} if intent.sharing else {}), env),
        files=[_config_file(intent), *files],
        ports=ports,
        probed=True,
        needs_sysctler=not intent.userspace and not _turns_on_forwarding(intent, options),
        security_context=UNPRIVILEGED_CONTAINER if intent.userspace else {"privileged": True},
        pod_security_context=UNPRIVILEGED_POD if intent.userspace else {},
    )


def certificate_env(options: ClassOptions) -> dict[str, str]:
    # A renewal then does not name the old certificate, which would fail if the ACME account had changed.
    env = {"TS_DEBUG_ACME_FORCE_RENEWAL": "true"}
    return env | ({"TS_DEBUG_ACME_DIRECTORY_URL": _STAGING_DIRECTORY} if options.staging_certificates else {})


def _further_files(intent: Intent) -> dict[str, str]:
    files = {} if intent.serve is None else {SERVE_FILE: serialize_serve(intent.serve)}
    return files if intent.address_map is None else files | {ADDRESS_MAP_FILE: serialize(intent.address_map)}


def _turns_on_forwarding(intent: Intent, options: ClassOptions) -> bool:
    """For a target address, a privileged containerboot does. An init container would cost the pod a second."""
    customized = options.container.security_context is not None or options.pod.tailscale_init_container is not None
    has_target = not {TARGET_VARIABLE, "TS_TAILNET_TARGET_IP"}.isdisjoint(intent.env)
    return has_target and not customized and intent.address_map is None


class ContainerbootReplica(ReplicaPlan):
    def wanted_files(self) -> dict[str, str]:
        config, pod = self.config, self.pod
        main = _config_file(self.intent)
        files = {main: self._config(), **_further_files(self.intent)}
        stored = {name: config["files"].get(name, "") for name in files} if config else {}
        if {name: text.rstrip("\n") for name, text in stored.items()} != files:
            return files
        # containerboot misses an edit made while it boots, and reloads only when the bytes change.
        missed = (
            pod is not None
            and pod["config_hash"] == self.mounted_hash(stored)
            and (signed := self.signed_state) is not None
            and not self._lacks_https(signed)
            and (self._lags() or not self._in_effect(signed))
            and self.seen["now"] >= pod["config_time"] + _patience(stored)
        )
        return stored | {main: f"{stored[main]}\n"} if missed else stored

    def program_obstacle(self, pod: Pod) -> Outcome | None:
        state = self.signed_state
        if state is None:
            return self.not_joined()
        if self._lacks_https(state):
            return stalled(f"Pod {self.name} cannot serve: {NO_CERTIFICATES}.", reason="HTTPSNotEnabled")
        if self._in_effect(state):
            return None
        return waiting(f"Pod {self.name} has not loaded its new config yet.", self._patience_left(pod))

    def recheck_in(self) -> float | None:
        return self._patience_left(self.pod) if self.pod and self._lags() else None

    def _lags(self) -> bool:
        return self.intent.sharing is not None and self.ordinal in self.intent.sharing.lagging

    def _lacks_https(self, state: State) -> bool:
        return serves_https(self.intent.serve) and state["https_name"] == NO_HTTPS

    def _patience_left(self, pod: Pod) -> float:
        waited = self.seen["now"] - pod["config_time"] if pod["config_hash"] == self.mounted_hash(self.files) else 0
        return max(_patience(self.files) - waited, 0.1)

    def _config(self) -> str:
        endpoints = self.intent.relay_endpoints
        config = tailscaled_config(
            hostname=self.intent.hostnames[self.ordinal],
            auth_key=self.auth_key(),
            accept_routes=self.accept_routes,
            routes=self.intent.routes,
            app_connector=self.intent.app_connector,
            server_url=self.seen["settings"]["login_url"],
            relay_endpoints=endpoints[self.ordinal] if endpoints else None,
        )
        return serialize(config | self.group_fields())

    def _in_effect(self, state: State) -> bool:
        prefs, intent = state["prefs"], self.intent
        serving, echo = parse_json(state["serving"], dict), parse_json(state["echo"], dict)
        return (
            prefs is not None
            and prefs["hostname"] == intent.hostnames[self.ordinal]
            and prefs["accept_routes"] == self.accept_routes
            and prefs["app_connector"] == intent.app_connector
            and routes_in_effect(intent.routes, prefs["routes"], learns_routes=intent.app_connector)
            and (not intent.relay_endpoints or prefs["relay_endpoints"] == intent.relay_endpoints[self.ordinal])
            and (intent.serve is None or serving == as_loaded(intent.serve, state["https_name"]))
            and intent.address_map in (None, json_field(echo, "configs", dict))
        )


def _config_file(intent: Intent) -> str:
    return GROUP_CONFIG_FILE if intent.sharing else CONFIG_FILE


def _patience(files: dict[str, str]) -> float:
    """Seconds to wait for a reload. Each trailing newline is an earlier attempt, and doubles it."""
    return float(min(2 ** "".join(files.values()).count("\n"), _LONGEST_PATIENCE))
