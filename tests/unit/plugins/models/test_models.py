import pytest
from pydantic import ValidationError

from plugins.plugin_utils.models.connector import ConnectorSpec, ConnectorStatus
from plugins.plugin_utils.models.proxyclass import ProxyClassSpec


def test_absent_fields_are_none_or_empty():
    spec = ConnectorSpec.model_validate({"appConnector": {}, "fromALaterRelease": 1})
    assert (spec.subnet_router, spec.hostname, spec.tags, spec.replicas) == (None, None, [], 1)
    assert spec.app_connector.routes == []


def test_kubernetes_types_pass_through_untouched():
    resources = {"limits": {"cpu": 1, "squat.ai/tun": "1"}, "fromALaterKubernetes": True}
    container = {"imagePullPolicy": "Never", "resources": resources, "securityContext": {}}
    pod = ProxyClassSpec.model_validate({"statefulSet": {"pod": {"tailscaleContainer": container}}}).stateful_set.pod
    assert pod.tailscale_container.image_pull_policy == "Never"
    assert pod.tailscale_container.resources == resources
    assert pod.tailscale_container.security_context == {}
    assert pod.security_context is None


def test_an_error_names_the_field_as_the_user_spelled_it():
    with pytest.raises(ValidationError) as raised:
        ConnectorSpec.model_validate({"subnetRouter": {"advertiseRoutes": []}, "tags": ["tag:a", "tag:b\n"]})
    assert [error["loc"] for error in raised.value.errors()] == [("subnetRouter", "advertiseRoutes"), ("tags", 1)]


def test_status_is_built_by_attribute_and_written_by_alias():
    status = ConnectorStatus(tailnet_ips=["100.64.0.1"], observed_generation=2)
    assert status.model_dump(by_alias=True, exclude_unset=True) == {
        "tailnetIPs": ["100.64.0.1"],
        "observedGeneration": 2,
    }


def test_specs_are_frozen():
    with pytest.raises(ValidationError, match="frozen"):
        ConnectorSpec().replicas = 2
