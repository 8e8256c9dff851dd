from ipaddress import ip_network

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.inputs import InvalidInputError
from plugins.plugin_utils.plans.routes import MAX_ROUTES, advertised_routes

networks = st.builds(
    lambda address, bits: ip_network((address, bits), strict=False),
    st.ip_addresses(v=4) | st.ip_addresses(network="2001:db8::/32"),
    st.integers(1, 32),
)


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        (["10.1.0.0/24", " 10.0.0.0/8 ", "10.1.0.0/24"], ["10.0.0.0/8", "10.1.0.0/24"]),
        (["2001:DB8:0:0::/64"], ["2001:db8::/64"]),
        (["::/0", "0.0.0.0/0"], ["0.0.0.0/0", "::/0"]),
        (["fd7a:115c:a1e0:b1a:0:7:10.1.1.0/120"], ["fd7a:115c:a1e0:b1a:0:7:a01:100/120"]),
    ],
)
def test_routes_come_out_as_tailscaled_writes_them(routes, expected):
    assert advertised_routes("routes", routes, exit_node=False) == expected


@pytest.mark.parametrize(
    ("route", "remedy"),
    [
        ("10.0.0.5/24", 'routes[1]: "10.0.0.5/24" has host bits set; write 10.0.0.0/24'),
        ("2001:db8::1/64", "write 2001:db8::/64"),
        ("010.0.0.0/8", "is not a route"),
        ("0.0.0.0/0", "set spec.exitNode to true"),
        ("::ffff:10.0.0.0/120", "write 10.0.0.0/24"),
        ("fd7a:115c:a1e0:b1a:1:7:a01:100/120", "site ID up to 65535"),
        ("fd7a:115c:a1e0:b1a::/80", "/96 or longer"),
    ],
)
def test_a_bad_route_is_refused_with_its_remedy(route, remedy):
    with pytest.raises(InvalidInputError) as refusal:
        advertised_routes("routes", ["192.168.0.0/16", route], exit_node=False)
    assert remedy in str(refusal.value)


def test_the_limit_is_named():
    with pytest.raises(InvalidInputError, match=f"the limit is {MAX_ROUTES}"):
        advertised_routes("routes", ["10.0.0.0/8"] * (MAX_ROUTES + 1), exit_node=False)


@settings(derandomize=True, deadline=None)
@given(st.lists(networks), st.randoms())
def test_order_and_repeats_do_not_matter(routes, random):
    written = [str(route) for route in routes]
    shuffled = random.sample(written * 2, len(written) * 2)
    result = advertised_routes("routes", written, exit_node=True)
    assert result == advertised_routes("routes", shuffled, exit_node=True)
    assert result[:2] == ["0.0.0.0/0", "::/0"]
    assert sorted(result[2:]) == sorted(set(written))
