import pytest

from tests.support.objects import World, encoded, is_idle, outcome, resource

LOGIN = {"hostname": "rec-0", "name": "rec-0.example.ts.net", "addresses": ["100.64.0.1"], "connected": True}
UI = resource("Recorder", "rec", enableUI=True)


def world_with(account_taken=False, **environ):
    world = World(**environ)
    world.references = {"account_taken": account_taken}
    return world


def test_s3_settings_stay_text_and_the_default_tag_is_fixed():
    s3 = {"endpoint": "https://s3.example.com/", "bucket": "$(POD_UID)", "credentials": {"secret": {"name": "s3"}}}
    plan = world_with(PROXY_TAGS="tag:a").plan(resource("Recorder", "rec", storage={"s3": s3}))
    container = plan["workload"]["container"]
    env = {variable["name"]: variable.get("value") for variable in container["env"]}
    assert (env["TSRECORDER_DST"], env["TSRECORDER_BUCKET"]) == ("s3://s3.example.com", "$$(POD_UID)")
    assert (container["envFrom"], plan["keys_wanted"][0]["tags"]) == ([{"secretRef": {"name": "s3"}}], ["tag:k8s"])


@pytest.mark.parametrize(("connected", "result"), [(True, "done"), (False, "waiting")])
def test_ready_needs_the_control_servers_word(connected, result):
    world = world_with()
    world.reconcile(UI)
    running = {"uid": "p", "ready": True, "terminating": False, "revision": "r1", "obstacle": "", "config_hash": ""}
    world.pods = dict.fromkeys(world.secrets, running)
    world.secret["data"] |= encoded(**{"_current-profile": "profile-1", "profile-1": '{"Config":{"NodeID":"n1"}}'})
    world.logins = {"n1": LOGIN | {"connected": connected, "expired": False}}
    plan = world.plan(UI)
    assert outcome(plan)["result"] == result
    assert plan["verdict"]["status"]["devices"][0]["url"] == "https://rec-0.example.ts.net"


@pytest.mark.parametrize(
    ("world", "parent", "message"),
    [
        (world_with(HEADSCALE_URL="https://hs.test"), UI, "Headscale has no session recording"),
        (world_with(account_taken=True), UI, 'ServiceAccount "rec" is not ours'),
        (world_with(), resource("Recorder", "rec"), "spec.enableUI: "),
        (world_with(), resource("Recorder", "rec", storage={"s3": {}}), "spec.storage.s3.bucket: "),
    ],
)
def test_refusals(world, parent, message):
    plan = world.plan(parent)
    assert is_idle(plan)
    assert message in outcome(plan)["message"]
