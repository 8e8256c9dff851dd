import pytest

from plugins.plugin_utils.plans.routes import advertised_routes
from plugins.plugin_utils.plans.tailscaled import content_hash, serialize, tailscaled_config

KEY = "secret-authkey"

# Hashes that Tailscale's operator computed in February 2024, when the config had no later keys and no empty routes.
VECTORS = [
    ("test-connector", KEY, ["10.40.0.0/14"], True, False,
     "9c66c269f3aa779e4e63ca414c147fd419caa62f9220a535da619f21b6bdf2b9"),
    ("test-connector", None, ["10.44.0.0/20", "10.40.0.0/14"], True, False,
     "ff6e3c6ca4188a1eeab248397cd8155f08b5530ae0bf1bf0fcc7f28bdfee3217"),
    ("test-connector", None, ["10.44.0.0/20"], True, False,
     "2e06dc5fc2b05207007dcc89a5b31b9f4362299af24aa2110d16481dba5d338b"),
    ("test-connector", None, [], True, False,
     "4697dc19021cf7ce95feeaa49af81f1ac81420ef0023acdd1689df272d134c60"),
    ("test-connector", KEY, ["10.40.0.0/14"], False, False,
     "341dc67b44be0c81a0f31f2d3b9ae67084e88435894a0543b04d7fd97bfedf24"),
    ("test-connector", None, ["10.40.0.0/14"], True, False,
     "8f6a5d5895cc8a1ff7896d25ac5794b44f4d3c0e74588cab4674ecb323a676dc"),
    ("default-test", KEY, [], False, False,
     "705e5ffd0bd5326237efdf542c850a65a54101284d5daa30775420fcc64d89c1"),
    ("default-test", None, [], False, False,
     "5c7ed263a3bde718d485eb836f307d76f8778bda1f0303b0ea554d69b5829d80"),
    ("default-test", KEY, [], False, True,
     "5ec91709575f0f51af26f0ab6f86c7ebb3d6007ec59186c72da67a292d11f268"),
    ("reindeer-flotilla", KEY, [], False, False,
     "37426401f55a3e9e48d7e076a2d859386df39138858f8e2e34280555759fb4d8"),
    ("tailscale-critical", KEY, [], False, False,
     "3bf08bbd3c5ef664ce6c25f1ff6d307c411db4c8c5e05ba2aeefb81d7c9de79d"),
]  # fmt: skip


@pytest.mark.parametrize(("hostname", "key", "routes", "exit_node", "accept_routes", "expected"), VECTORS)
def test_hashes_match_tailscales_operator(hostname, key, routes, exit_node, accept_routes, expected):
    config = tailscaled_config(
        hostname=hostname,
        auth_key=key,
        accept_routes=accept_routes,
        routes=advertised_routes("routes", routes, exit_node=exit_node),
        app_connector=False,
        server_url=None,
    )
    older = config | {
        "AppConnector": None,
        "NoStatefulFiltering": None,
        "AdvertiseRoutes": config["AdvertiseRoutes"] or None,
    }
    assert content_hash(serialize(older)) == expected


def test_no_routes_are_sent_as_an_empty_list():
    config = tailscaled_config(
        hostname="web", auth_key=None, accept_routes=False, routes=[], app_connector=False, server_url="https://hs.test"
    )
    assert serialize(config) == (
        '{"Version":"alpha0","Locked":false,"ServerURL":"https://hs.test","Hostname":"web","acceptDNS":false,'
        '"acceptRoutes":false,"AdvertiseRoutes":[],"AppConnector":{"Advertise":false},"NoStatefulFiltering":true}'
    )
