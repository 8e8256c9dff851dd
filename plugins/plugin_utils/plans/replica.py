"""One replica: its auth key, its files, and whether it does what the plan says."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from .changes import Change, create, delete, patch, refresh_volumes
from .intent import Intent
from .lenient import parse_json
from .names import KEY_EXPIRY, KEY_RETRIES, KEY_TAGS, SECRET_TYPE, Json, Owner, config_name, replica_name
from .observed import Observed, Pod, State, signed_state
from .outcome import Outcome, waiting
from .tailscaled import content_hash, encode

KEY_LIFETIME = 3600


@dataclass(frozen=True)
class ReplicaPlan(ABC):
    ordinal: int
    owner: Owner
    intent: Intent
    accept_routes: bool
    seen: Observed
    new_key: str | None

    @abstractmethod
    def wanted_files(self) -> dict[str, str]:
        """What the pod mounts from its Secret."""

    @abstractmethod
    def program_obstacle(self, pod: Pod) -> Outcome | None:
        """What is still wrong with a pod that is current and can run."""

    def lost_its_secret(self, pod: Pod) -> bool:
        """A Secret that was replaced under a running pod is read again only at the next boot."""
        return pod["ready"] and (not self.state or self.state["pod_uid"] != pod["uid"])

    def recheck_in(self) -> float | None:
        """When to look again, although the replica counts as ready."""
        return None

    @cached_property
    def name(self) -> str:
        return replica_name(self.seen["name"], self.ordinal)

    @cached_property
    def files(self) -> dict[str, str]:
        return self.wanted_files()

    @property
    def namespace(self) -> str:
        return self.seen["settings"]["namespace"]

    @property
    def state(self) -> State | None:
        return self.seen["replicas"][self.ordinal]["state"]

    @property
    def pod(self) -> Pod | None:
        return self.seen["replicas"][self.ordinal]["pod"]

    @property
    def config(self) -> State | None:
        """The Secret that holds `files`."""
        return self.seen["replicas"][self.ordinal].get("config", self.state)

    @property
    def signed_state(self) -> State | None:
        return signed_state(self.seen["replicas"][self.ordinal])

    def auth_key(self) -> str | None:
        """The key leaves the config once it has been used."""
        has_identity = self.state and self.state["device"]
        return self.new_key or (self.config["auth_key"] if self.config and not has_identity else None)

    def group_fields(self) -> Json:
        """What a group adds to the config of either program."""
        sharing, endpoints = self.intent.sharing, self.intent.static_endpoints
        return {
            "AdvertiseServices": sharing.advertised.get(self.ordinal) if sharing else None,
            "StaticEndpoints": endpoints[self.ordinal] if endpoints else None,
        }

    def mounted_hash(self, files: dict[str, str]) -> str:
        shared = self.intent.sharing.content_hash if self.intent.sharing else ""
        return content_hash("".join(files[name] for name in sorted(files)) + shared)

    def needs_key(self) -> bool:
        """Never for a replica that has an identity: a failed login is no proof that its device is gone."""
        state, config = self.state, self.config
        if self.new_key or (state and state["device"]):
            return False
        if not (state and config and config["auth_key"]):
            return True
        retagged = config["notes"].get(KEY_TAGS) not in (None, ",".join(self.intent.tags))
        return retagged or (state["login_failed"] and self._key_patience(config) <= 0)

    def config_writes(self) -> list[Change]:
        writes, wanted = self._secret_writes(), self.mounted_hash(self.files)
        if (pod := self.pod) and not pod["terminating"] and pod["config_hash"] != wanted:
            writes.append(refresh_volumes(self.namespace, self.name, pod["uid"], wanted, self.seen["now"]))
        return writes

    def restarts(self) -> list[Change]:
        pod = self.pod
        if pod and not pod["terminating"] and (self._blocks_rollout(pod) or self.lost_its_secret(pod)):
            return [delete("Pod", self.namespace, self.name, pod["uid"])]
        return []

    def obstacle(self) -> Outcome | None:
        """What keeps the replica from being ready, if anything."""
        pod, state = self.pod, self.state
        if not pod:
            events = f"kubectl -n {self.namespace} describe statefulset {self.seen['name']}"
            return waiting(f"Pod {self.name} does not exist yet. If this lasts, see: {events}")
        if pod["terminating"] or pod["revision"] != self._revision:
            return waiting(f"Pod {self.name} is being replaced.")
        if state and state["login_failed"] and not (pod["ready"] and state["device"]):
            key_left = self._key_patience(self.config or state)
            return waiting(
                f"Pod {self.name} could not log in. Check that it reaches the control server. "
                f"See: kubectl -n {self.namespace} logs {self.name}",
                retry_in=key_left if key_left > 0 and not state["device"] else None,
            )
        closed = self.intent.sharing and not pod["gate_open"]
        return self.program_obstacle(pod) or (waiting(f"Pod {self.name} does not serve yet.") if closed else None)

    def not_joined(self, retry_in: float | None = None) -> Outcome:
        return waiting(f"Pod {self.name} has not joined the tailnet yet.", retry_in)

    @property
    def _revision(self) -> str | None:
        stateful_set = self.seen["stateful_set"]
        return stateful_set["revision"] if stateful_set else None

    def _key_retries(self) -> int:
        failed = self.config and self.state and self.state["login_failed"]
        return parse_json(self.config["notes"].get(KEY_RETRIES, ""), int) if failed and self.config else 0

    def _key_patience(self, config: State) -> float:
        """Seconds until a key that failed is replaced. Each failure doubles them, up to the key's lifetime."""
        patience = min(self.seen["settings"]["poll_seconds"] << min(max(self._key_retries(), 0), 12), KEY_LIFETIME)
        return config["key_expiry"] - KEY_LIFETIME + patience - self.seen["now"]

    def _blocks_rollout(self, pod: Pod) -> bool:
        return not pod["ready"] and self._revision not in (None, pod["revision"])

    def _secret_writes(self) -> list[Change]:
        labels = self.owner.labels()
        if "config" not in self.seen["replicas"][self.ordinal]:
            return self._write_secret(self.name, self.state, labels, self.files)
        # The state's Secret comes first and goes last, because the other is found through it.
        return [
            *self._write_secret(self.name, self.state, labels | {SECRET_TYPE: "state"}, {}),
            *self._write_secret(config_name(self.name), self.config, labels | {SECRET_TYPE: "config"}, self.files),
        ]

    def _write_secret(self, name: str, live: State | None, labels: Json, files: dict[str, str]) -> list[Change]:
        if live and files.items() <= live["files"].items() and labels.items() <= live["labels"].items():
            return []
        metadata: Json = {"labels": labels}
        if self.new_key and files:
            expiry = f"{self.seen['now'] + KEY_LIFETIME:.3f}"
            metadata["annotations"] = {KEY_EXPIRY: expiry, KEY_TAGS: ",".join(self.intent.tags)}
            if live:
                failed = bool(self.state and self.state["login_failed"])
                metadata["annotations"][KEY_RETRIES] = str(self._key_retries() + 1) if failed else None
        body = {"metadata": metadata, "data": encode(files)}
        if live:
            return [patch("Secret", self.namespace, name, live["uid"], body)]
        return [create("Secret", self.namespace, name, body)]
