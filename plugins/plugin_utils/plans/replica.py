"""One replica: its auth key, its config, and whether it does what the plan says."""

import base64
from dataclasses import dataclass
from functools import cached_property

from .changes import Change, create, delete, patch
from .intent import Intent
from .names import CONFIG_HASH, CONFIG_TIME, KEY_EXPIRY, KEY_TAGS, Json, Owner, replica_name
from .observed import Observed, Pod, State
from .outcome import Outcome, waiting
from .routes import routes_in_effect
from .tailscaled import CONFIG_FILE, content_hash, serialize, tailscaled_config

KEY_LIFETIME = 3600
_LONGEST_PATIENCE = 256


@dataclass(frozen=True)
class ReplicaPlan:
    ordinal: int
    owner: Owner
    intent: Intent
    accept_routes: bool
    seen: Observed
    new_key: str | None

    @cached_property
    def name(self) -> str:
        return replica_name(self.seen["name"], self.ordinal)

    @property
    def state(self) -> State | None:
        return self.seen["replicas"][self.ordinal]["state"]

    @property
    def pod(self) -> Pod | None:
        return self.seen["replicas"][self.ordinal]["pod"]

    def needs_key(self) -> bool:
        """Never for a replica that has an identity: a failed login is no proof that its device is gone."""
        state = self.state
        if self.new_key or (state and state["device"]):
            return False
        if not state or not state["auth_key"] or state["key_tags"] not in (None, ",".join(self.intent.tags)):
            return True
        return state["login_failed"] and self.seen["now"] >= state["key_expiry"]

    def config_writes(self) -> list[Change]:
        """The Secret, then the pod: any change to a pod makes kubelet refresh its volumes at once."""
        writes = self._secret_writes()
        if (pod := self.pod) and not pod["terminating"] and pod["config_hash"] != content_hash(self._config):
            annotations = {CONFIG_HASH: content_hash(self._config), CONFIG_TIME: f"{self.seen['now']:.3f}"}
            writes.append(
                patch("Pod", self._namespace, self.name, pod["uid"], {"metadata": {"annotations": annotations}})
            )
        return writes

    def restarts(self) -> list[Change]:
        pod = self.pod
        if pod and not pod["terminating"] and (self._blocks_rollout(pod) or self._lost_its_secret(pod)):
            return [delete("Pod", self._namespace, self.name, pod["uid"])]
        return []

    def obstacle(self) -> Outcome | None:
        """What keeps the replica from being ready, if anything."""
        pod, state = self.pod, self.state
        if not pod:
            events = f"kubectl -n {self._namespace} describe statefulset {self.seen['name']}"
            return waiting(f"Pod {self.name} does not exist yet. If this lasts, see: {events}")
        if pod["obstacle"]:
            events = f"kubectl -n {self._namespace} describe pod {self.name}"
            return waiting(f"Pod {self.name} cannot run ({pod['obstacle']}). See: {events}")
        if pod["terminating"] or pod["revision"] != self._revision:
            return waiting(f"Pod {self.name} is being replaced.")
        if state and state["login_failed"] and not pod["ready"]:
            key_left = state["key_expiry"] - self.seen["now"]
            return waiting(
                f"Pod {self.name} could not log in. Check that it reaches the control server and that its device "
                f"has not been removed. See: kubectl -n {self._namespace} logs {self.name}",
                retry_in=key_left if key_left > 0 and not state["device"] else None,
            )
        if not self._logged_in():
            return waiting(f"Pod {self.name} has not joined the tailnet yet.")
        if not self._config_in_effect():
            return waiting(f"Pod {self.name} has not loaded its new config yet.", retry_in=self._next_check(pod))
        return None

    @property
    def _namespace(self) -> str:
        return self.seen["settings"]["namespace"]

    @property
    def _revision(self) -> str | None:
        stateful_set = self.seen["stateful_set"]
        return stateful_set["revision"] if stateful_set else None

    def _blocks_rollout(self, pod: Pod) -> bool:
        return not pod["ready"] and self._revision not in (None, pod["revision"])

    def _lost_its_secret(self, pod: Pod) -> bool:
        """A pod signs its Secret at boot. One that was replaced since is read again only at the next boot."""
        return pod["ready"] and (not self.state or self.state["pod_uid"] != pod["uid"])

    def _logged_in(self) -> bool:
        pod, state = self.pod, self.state
        if not (pod and state and state["device"]):
            return False
        return pod["ready"] and state["pod_uid"] == pod["uid"] and bool(state["device"]["name"])

    def _config_in_effect(self) -> bool:
        prefs = self.state["prefs"] if self.state else None
        return (
            prefs is not None
            and prefs["hostname"] == self.intent.hostnames[self.ordinal]
            and prefs["accept_routes"] == self.accept_routes
            and prefs["app_connector"] == self.intent.app_connector
            and routes_in_effect(self.intent.routes, prefs["routes"], learns_routes=self.intent.app_connector)
        )

    @cached_property
    def _config(self) -> str:
        state, pod = self.state, self.pod
        unused_key = state["auth_key"] if state and not state["device"] else None
        config = serialize(
            tailscaled_config(
                hostname=self.intent.hostnames[self.ordinal],
                auth_key=self.new_key or unused_key,
                accept_routes=self.accept_routes,
                routes=self.intent.routes,
                app_connector=self.intent.app_connector,
                server_url=self.seen["settings"]["login_url"],
            )
        )
        if not state or state["config"].rstrip("\n") != config:
            return config
        stored = state["config"]
        # containerboot misses an edit made while it boots, and reloads only when the bytes change.
        missed = (
            pod is not None
            and pod["config_hash"] == content_hash(stored)
            and self._logged_in()
            and not self._config_in_effect()
            and self.seen["now"] >= pod["config_time"] + _patience(stored)
        )
        return f"{stored}\n" if missed else stored

    def _next_check(self, pod: Pod) -> float:
        waited = self.seen["now"] - pod["config_time"] if pod["config_hash"] == content_hash(self._config) else 0
        return max(_patience(self._config) - waited, 0.1)

    def _secret_writes(self) -> list[Change]:
        state, labels = self.state, self.owner.labels()
        if state and state["config"] == self._config and labels.items() <= state["labels"].items():
            return []
        metadata: Json = {"labels": labels}
        if self.new_key:
            expiry = f"{self.seen['now'] + KEY_LIFETIME:.3f}"
            metadata["annotations"] = {KEY_EXPIRY: expiry, KEY_TAGS: ",".join(self.intent.tags)}
        body = {"metadata": metadata, "data": {CONFIG_FILE: base64.b64encode(self._config.encode()).decode()}}
        if state:
            return [patch("Secret", self._namespace, self.name, state["uid"], body)]
        return [create("Secret", self._namespace, self.name, body)]


def _patience(config: str) -> float:
    """Seconds to wait for a reload. Each trailing newline is an earlier attempt, and doubles it."""
    return float(min(2 ** config.count("\n"), _LONGEST_PATIENCE))
