"""What the other kinds create and remove, as a real API server takes it."""

import base64
import json

from tests.support.operator import resource, service

RESTRICTED = "pod-security.kubernetes.io/enforce=restricted"


def passes_restricted(operator, workload):
    operator.server.kubectl("create", "namespace", "restricted", check=False)
    operator.server.kubectl("label", "--overwrite", "namespace", "restricted", RESTRICTED)
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": workload["spec"]["template"]["spec"]}
    created = operator.server.kubectl("create", "-n", "restricted", "--dry-run=server", "-f-", stdin=pod, check=False)
    return created.returncode == 0


def test_an_ingress_follows_its_backend_and_is_released(operator, provide, eventually):
    spec = {"defaultBackend": {"service": {"name": "late", "port": {"number": 80}}}}
    plain = {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": {"name": "web", "namespace": "default"},
    }
    classless = operator.apply(plain | {"spec": spec, "metadata": {"name": "classless", "namespace": "default"}})
    ingress = plain | {"spec": spec | {"ingressClassName": "tailscale"}}
    operator.apply(ingress)
    assert 'no Service "late"' in eventually(lambda: operator.warnings(ingress), "the event")[0]
    address = operator.apply(service("late", {}))["spec"]["clusterIP"]
    children = provide(ingress)
    assert f"http://{address}:80/" in base64.b64decode(children["Secret"]["data"]["serve-config"]).decode()
    assert passes_restricted(operator, children["StatefulSet"])

    operator.apply(plain | {"spec": spec})
    eventually(lambda: "finalizers" not in operator.get(ingress)["metadata"], "the release")
    assert (operator.children(ingress), operator.runs(classless)) == ({}, [])


def test_an_egress_service_is_pointed_at_its_proxy(operator, provide):
    egress = service("db", {"tailscale.com/tailnet-fqdn": "db.example.ts.net"})
    children = provide(egress)
    assert operator.get(egress)["spec"]["externalName"].startswith(
        f"{children['Service']['metadata']['name']}.tailscale.svc."
    )
    assert not passes_restricted(operator, children["StatefulSet"])


def test_a_relay_reads_its_load_balancer_and_does_not_claim_it(operator, provide, eventually):
    relay = resource("PeerRelay", "relay")
    children = provide(relay)
    assert passes_restricted(operator, children["StatefulSet"])
    balancer = children["Secret"]["metadata"]["name"]
    status = json.dumps({"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.7"}]}}})
    operator.server.kubectl("-n", "tailscale", "patch", "service", balancer, "--subresource=status", "--patch", status)
    endpoints = eventually(lambda: operator.get(relay)["status"].get("endpoints"), "the endpoint")
    assert endpoints == [{"replica": 0, "address": "192.0.2.7", "port": 41641}]
    assert not operator.runs({"metadata": {"name": balancer}})
    operator.delete(relay)
    assert not operator.children(relay)


def test_a_recorder_never_takes_an_account_and_gives_up_its_old_one(operator, provide, eventually):
    def recorder(account):
        return resource("Recorder", "rec", enableUI=True, statefulSet={"pod": {"serviceAccount": {"name": account}}})

    def accounts():
        return operator.server.kubectl("-n", "tailscale", "get", "serviceaccounts", "-oname").stdout

    operator.apply(recorder("meshwright"))
    eventually(lambda: "is not ours" in operator.ready(recorder("")).get("message", ""), "the refusal")
    provide(recorder("first"))
    operator.apply(recorder("second"))
    eventually(lambda: "/second" in accounts() and "/first" not in accounts(), "the change")
    operator.delete(recorder("second"))
    assert not operator.children(recorder("second"))


def test_a_tailnet_waits_for_its_secret_and_outlasts_its_users(operator, provide, eventually):
    tailnet = operator.apply(
        resource("Tailnet", "other", loginUrl=operator.control.url, credentials={"secretName": "other"})
    )
    user = operator.apply(resource("Connector", "abroad", exitNode=True, tailnet="other"))
    eventually(lambda: 'no Secret "other"' in operator.ready(user).get("message", ""), "the complaint")
    metadata, data = {"name": "other", "namespace": "tailscale"}, {"client_id": "federated", "audience": "aud"}
    operator.apply({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data})
    provide(resource("Connector", "abroad", exitNode=True, tailnet="other"))
    assert operator.control.calls("token-exchange")

    operator.server.kubectl("delete", "tailnet", "other", "--wait=false")
    eventually(lambda: "Connector abroad" in operator.ready(tailnet)["message"], "the list of users")
    operator.delete(user)
    operator.server.kubectl("wait", "--for=delete", "tailnet/other", "--timeout=20s")


def test_the_next_dns_config_takes_over(operator, eventually):
    def nameserver():
        return operator.managed("tailscale.com/parent-resource-type=nameserver", "deployments,services,configmaps")

    first = operator.apply(resource("DNSConfig", "a", nameserver={}))
    second = operator.apply(resource("DNSConfig", "b", nameserver={"replicas": 2}))
    eventually(lambda: operator.ready(second).get("reason") == "MultipleDNSConfigsPresent", "the refusal")
    assert passes_restricted(operator, eventually(lambda: nameserver().get("Deployment"), "the nameserver"))
    eventually(lambda: operator.get(first)["status"].get("nameserver"), "the address")
    operator.delete(first)
    eventually(lambda: nameserver().get("Deployment", {}).get("spec", {}).get("replicas") == 2, "the takeover")
    operator.delete(second)
    assert not nameserver()
