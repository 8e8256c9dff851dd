from tests.support.objects import World, outcome, resource

AWS = "service.beta.kubernetes.io/aws-load-balancer-"


def world_with(*addresses, by_name=False):
    world = World()
    world.references = {"load_balancers": [{"addresses": one, "by_name": by_name} for one in addresses]}
    return world


def test_each_replica_advertises_its_own_addresses():
    world = world_with(["192.0.2.1", "2001:db8::1"], [])
    plan = world.settle(resource("PeerRelay", "relay", replicas=2))
    endpoints = [world.config(name)["RelayServerStaticEndpoints"] for name in world.secrets]
    assert endpoints == [["192.0.2.1:41641", "[2001:db8::1]:41641"], []]
    assert [endpoint["replica"] for endpoint in plan["verdict"]["status"]["endpoints"]] == [0, 0]
    assert outcome(plan)["reason"] == "EndpointsPending"


def test_a_name_that_stops_resolving_keeps_its_addresses():
    world, relay = world_with(["192.0.2.1"], by_name=True), resource("PeerRelay", "relay")
    world.settle(relay)
    world.references["load_balancers"][0]["addresses"] = None
    plan = world.settle(relay)
    assert (outcome(plan)["result"], outcome(plan)["retry_in"]) == ("done", 300)
    assert world.config()["RelayServerStaticEndpoints"] == ["192.0.2.1:41641"]


def test_users_annotations_win_and_each_replica_has_its_elastic_ip():
    ips = [{"allocationID": f"eipalloc-{n}", "subnetID": f"subnet-{n}"} for n in "ab"]
    service = {"annotations": {f"{AWS}scheme": "internal"}}
    plan = world_with([], []).plan(resource("PeerRelay", "relay", replicas=2, aws={"elasticIPs": ips}, service=service))
    second = plan["workload"]["load_balancers"][1]["annotations"]
    assert [second[AWS + key] for key in ("scheme", "eip-allocations", "subnets")] == [
        "internal",
        "eipalloc-b",
        "subnet-b",
    ]


def test_scaling_down_removes_the_load_balancer():
    world, relay = world_with([]), resource("PeerRelay", "relay")
    name = world.observe(relay)["name"]
    world.extras = [["Service", f"{name}-0"], ["Service", f"{name}-1"]]
    assert [change["name"] for change in world.plan(relay)["removals"]] == [f"{name}-1"]
