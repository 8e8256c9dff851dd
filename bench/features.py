"""For each feature, how a new object and an edit of it are timed. `walk` takes any of them through both."""

from abc import ABC, abstractmethod
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import dns.exception
import dns.message
import dns.query

from bench import objects
from bench.api import Json, concurrently
from bench.objects import CONNECTORS, DNS_CONFIGS, INGRESSES, OURS, PODS, SECRETS, SERVICES, TAILNETS
from bench.results import Sample
from bench.stage import SHORT_QUIET_SECONDS, Stage
from bench.timers import staggered, timed, until_reply

NEW, EDIT = "new", "edit"

_DNS_TIMEOUT_SECONDS = 0.05


@dataclass(frozen=True)
class Feature(ABC):
    """Only `create` and `edit` are timed."""

    stage: Stage

    def before_create(self, name: str) -> None:
        return

    @abstractmethod
    def create(self, name: str) -> Sample: ...

    def before_edit(self, name: str) -> None:
        return

    @abstractmethod
    def edit(self, name: str) -> Sample: ...


def walk(kind: type[Feature], stage: Stage, runs: int) -> Iterator[Sample]:
    """Create an object for each run, one at a time, and then edit them."""
    feature, names = kind(stage), objects.numbered(stage.fresh_operator(), runs)
    for turn, name in enumerate(names):
        feature.before_create(name)
        stage.take_turn(turn, runs)
        yield feature.create(name).of_part(NEW)
    concurrently(feature.before_edit, names)
    stage.settle(SHORT_QUIET_SECONDS)
    yield from (sample.of_part(EDIT) for sample in staggered(feature.edit, names))


class Ingress(Feature):
    def create(self, name: str) -> Sample:
        create = partial(self.stage.api.create, INGRESSES, objects.ingress(name, ["/index.html"]))
        return until_reply(f"https://{objects.magic_name(name)}/index.html", create)

    def edit(self, name: str) -> Sample:
        add_path = partial(self.stage.api.patch, f"{INGRESSES}/{name}", objects.ingress(name, ["/index.html", "/"]))
        return until_reply(f"https://{objects.magic_name(name)}/", add_path)


class Egress(Feature):
    def create(self, name: str) -> Sample:
        create = partial(self.stage.api.create, SERVICES, objects.egress_service(name, "laptop"))
        return until_reply(objects.cluster_url(name), create, pod="client", page="laptop")

    def before_edit(self, name: str) -> None:
        _bring_up_target(self.stage, name)

    def edit(self, name: str) -> Sample:
        target = {"metadata": {"annotations": {objects.TAILNET_FQDN: objects.magic_name(_target(name))}}}
        retarget = partial(self.stage.api.patch, f"{SERVICES}/{name}", target)
        return until_reply(objects.cluster_url(name), retarget, pod="client")


class DnsConfig(Feature):
    """A cluster has one, so each run replaces it and all edits go to the last."""

    def before_create(self, name: str) -> None:
        if self.stage.api.metadata(DNS_CONFIGS, OURS):
            self.stage.api.delete(DNS_CONFIGS, labelSelector=OURS)
            self.stage.count(DNS_CONFIGS, OURS, 0)
            self.stage.count(PODS, objects.NAMESERVER_PODS, 0)
        else:
            Egress(self.stage).create(name)

    def create(self, name: str) -> Sample:
        return self._until_answered("laptop", DNS_CONFIGS, objects.dns_config(name))

    def before_edit(self, name: str) -> None:
        _bring_up_target(self.stage, name)

    def edit(self, name: str) -> Sample:
        return self._until_answered(_target(name), SERVICES, objects.egress_service(f"{name}-record", _target(name)))

    def _until_answered(self, hostname: str, collection: str, manifest: Json) -> Sample:
        question = dns.message.make_query(objects.magic_name(hostname), "A")

        def is_answered() -> bool:
            try:
                return bool(dns.query.udp(question, objects.NAMESERVER_IP, _DNS_TIMEOUT_SECONDS).answer)
            except (dns.exception.Timeout, OSError):
                return False

        return self.stage.until(
            f"a record for {hostname}", partial(self.stage.api.create, collection, manifest), is_answered
        )


class Tailnet(Feature):
    """Tailscale's operator cannot use Headscale, so these lead to the stand-in too, with credentials of their own."""

    def before_create(self, name: str) -> None:
        self.stage.control.add_client(objects.CLIENT)

    def create(self, name: str) -> Sample:
        def create_all() -> None:
            self.stage.api.create(SECRETS, objects.credentials(name))
            self.stage.api.create(TAILNETS, objects.tailnet(name, self.stage.control.url))
            self.stage.api.create(CONNECTORS, objects.connector(name, [objects.ROUTE], tailnet=name))

        return self.stage.until("the route", create_all, lambda: objects.ROUTE in self.stage.control.routes(name))

    def before_edit(self, name: str) -> None:
        """Another Tailnet, since Tailscale's operator does not notice a Secret going bad."""
        mistaken = f"{name}-mistaken"
        self.stage.api.create(SECRETS, objects.credentials(mistaken, "wrong"))
        self.stage.api.create(TAILNETS, objects.tailnet(mistaken, self.stage.control.url))
        self.stage.poll("the Tailnet's refusal", lambda: "status" in self.stage.api.get(f"{TAILNETS}/{mistaken}"))

    def edit(self, name: str) -> Sample:
        mistaken = f"{name}-mistaken"
        return self.stage.until(
            "a ready Tailnet",
            partial(self.stage.api.patch, f"{SECRETS}/{mistaken}", objects.credentials(mistaken)),
            lambda: objects.has_condition(self.stage.api.get(f"{TAILNETS}/{mistaken}"), "TailnetReady"),
        )


class PeerRelay(Feature):
    """The lab has no cloud, so the benchmark gives each load balancer its address."""

    def create(self, name: str) -> Sample:
        def create_and_serve() -> None:
            self.stage.api.create(objects.PEER_RELAYS, objects.peer_relay(name))
            self.stage.count(objects.CHILD_SERVICES, _load_balancer_of(name), 1)
            self._move(name, "198.51.100.10")

        return timed(create_and_serve)

    def edit(self, name: str) -> Sample:
        return timed(lambda: self._move(name, "198.51.100.11"))

    def _move(self, name: str, address: str) -> None:
        def runs_with_it(secret: Json) -> bool:
            """tailscaled saves its settings as a profile, once it has logged in."""
            profiles = (value for key, value in secret.get("data", {}).items() if key.startswith("profile-"))
            return any(f'"{address}:'.encode() in b64decode(profile) for profile in profiles)

        services = next(self.stage.api.follow(objects.CHILD_SERVICES, _load_balancer_of(name), whole=False))
        status = {"status": {"loadBalancer": {"ingress": [{"ip": address}]}}}
        for service in services:
            self.stage.api.patch(f"{objects.CHILD_SERVICES}/{service}/status", status)
        self.stage.watch("the relay's endpoint", SECRETS, objects.children_of(name), runs_with_it)


class Recorder(Feature):
    def create(self, name: str) -> Sample:
        create = partial(self.stage.api.create, objects.RECORDERS, objects.recorder(name))
        return until_reply(_recorder_url(name), create, page="recorder")

    def edit(self, name: str) -> Sample:
        variable = {"name": "EDITED", "value": name}

        def edit_and_wait() -> None:
            self.stage.api.patch(f"{objects.RECORDERS}/{name}", objects.recorder(name, variable))
            self.stage.watch(
                "the new pod", PODS, "", lambda pod: variable in pod["spec"]["containers"][0].get("env", [])
            )
            # The old pod has gone by now, since the new one has its name.
            until_reply(_recorder_url(name), lambda: None, page="recorder")

        return timed(edit_and_wait)


def _bring_up_target(stage: Stage, name: str) -> None:
    """Put the backend on the tailnet."""
    expose = partial(stage.api.create, SERVICES, objects.exposed_service(_target(name)))
    until_reply(f"http://{objects.magic_name(_target(name))}/", expose)


def _target(name: str) -> str:
    return f"{name}-target"


def _recorder_url(name: str) -> str:
    return f"https://{objects.magic_name(f'{name}-0')}/"


def _load_balancer_of(name: str) -> str:
    return f"{objects.children_of(name)},tailscale.com/peer-relay-replica"
