"""The program in Tailscale's proxy image, which runs tailscaled from our config files."""

from .class_options import ClassOptions
from .intent import CONFIG_DIR, UNPRIVILEGED_CONTAINER, UNPRIVILEGED_POD, Intent, Program, environment
from .observed import Pod, State, parse_json
from .outcome import Outcome, stalled, waiting
from .replica import ReplicaPlan
from .routes import routes_in_effect
from .serve import NO_CERTIFICATES, NO_HTTPS, as_loaded, serialize_serve
from .settings import Settings
from .tailscaled import CONFIG_FILE, GROUP_CONFIG_FILE, SERVE_FILE, serialize, tailscaled_config

LOCAL_PORT = 9002
_DEBUG_PORT = 9001
POD_FIELDS = {"POD_IP": "status.podIP", "POD_NAME": "metadata.name", "POD_UID": "metadata.uid"}
_STAGING_DIRECTORY = "https://acme-staging-v02.api.letsencrypt.org/directory"
_LONGEST_PATIENCE = 256


def program(intent: Intent, options: ClassOptions, settings: Settings) -> Program:
    metrics, debug = (wanted and not intent.redirects_pod_ip for wanted in (options.metrics, options.debug))
    # Never a wildcard address, which the tailnet could reach. Load balancers and groups check health from outside.
    local_address = "$(POD_IP)" if metrics or intent.load_balancers or intent.sharing else "127.0.0.1"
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
    if debug:
        env["TS_DEBUG_ADDR_PORT"], ports["debug"] = f"$(POD_IP):{_DEBUG_PORT}", _DEBUG_PORT
        env["TS_TAILSCALED_EXTRA_ARGS"] = "--debug=$(TS_DEBUG_ADDR_PORT)"
    if intent.serve:
        env["TS_SERVE_CONFIG"] = f"{CONFIG_DIR}/$(POD_NAME)/{SERVE_FILE}"
    if "TS_SERVE_CONFIG" in env:
        env |= certificate_env(options)
    return Program(
        container="tailscale",
        image=settings["image"],
        pull_policy="Always",
        env=environment(POD_FIELDS | ({"POD_IPS": "status.podIPs"} if intent.sharing else {}), env),
        files=[CONFIG_FILE, SERVE_FILE] if intent.serve else [_config_file(intent)],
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


def _turns_on_forwarding(intent: Intent, options: ClassOptions) -> bool:
    """For a target address, a privileged containerboot does. An init container would cost the pod a second."""
    customized = options.container.security_context is not None or options.pod.tailscale_init_container is not None
    return not customized and not {"TS_DEST_IP", "TS_TAILNET_TARGET_IP"}.isdisjoint(intent.env)


class ContainerbootReplica(ReplicaPlan):
    def wanted_files(self) -> dict[str, str]:
        config, pod = self.config, self.pod
        main = _config_file(self.intent)
        files = {main: self._config()}
        if self.intent.serve:
            files[SERVE_FILE] = serialize_serve(self.intent.serve)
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
        return self.intent.serve is not None and state["https_name"] == NO_HTTPS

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
        return (
            prefs is not None
            and prefs["hostname"] == intent.hostnames[self.ordinal]
            and prefs["accept_routes"] == self.accept_routes
            and prefs["app_connector"] == intent.app_connector
            and routes_in_effect(intent.routes, prefs["routes"], learns_routes=intent.app_connector)
            and (not intent.relay_endpoints or prefs["relay_endpoints"] == intent.relay_endpoints[self.ordinal])
            and (not intent.serve or parse_json(state["serving"], dict) == as_loaded(intent.serve, state["https_name"]))
        )


def _config_file(intent: Intent) -> str:
    return GROUP_CONFIG_FILE if intent.sharing else CONFIG_FILE


def _patience(files: dict[str, str]) -> float:
    """Seconds to wait for a reload. Each trailing newline is an earlier attempt, and doubles it."""
    return float(min(2 ** "".join(files.values()).count("\n"), _LONGEST_PATIENCE))
