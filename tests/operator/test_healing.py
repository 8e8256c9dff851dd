"""Healing that needs a control server to misbehave. tests/scenarios has the rest, with real proxies."""

from plugins.plugin_utils.plans.tailscaled import encode
from tests.support.operator import service

# Alice's keys from RFC 7748, section 6.1.
PRIVATE = "privkey:77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
PUBLIC = "mkey:8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"


def test_a_device_that_a_failed_login_left_behind_is_deleted_and_no_other(operator, provide, eventually):
    name = provide(service("half"))["Secret"]["metadata"]["name"]
    operator.control.devices |= {
        "theirs": {"nodeId": "theirs", "hostname": "default-half", "machineKey": "mkey:other"},
        "ours": {"nodeId": "ours", "hostname": "default-half", "machineKey": PUBLIC},
    }
    data = encode({"_machinekey": PRIVATE, "reissue_authkey": "used"})
    operator.apply(
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": "tailscale"}, "data": data}
    )
    eventually(lambda: "ours" not in operator.control.devices, "its deletion")
    assert list(operator.control.devices) == ["theirs"]
