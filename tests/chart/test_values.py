"""What the chart makes of the values that people write."""

from pathlib import Path

import pytest

EVERY_VALUE = Path(__file__).with_name("every-value.yaml").read_text()


def test_defaults(render):
    release = render()
    assert release.container["image"] == "meshwright:0.1.0"
    assert release.env == {
        "CLIENT_ID_FILE": "/oauth/client_id",
        "CLIENT_SECRET_FILE": "/oauth/client_secret",
        "MESHWRIGHT_RUNNER": "resident",
        "OPERATOR_INGRESS_CLASS_NAME": "tailscale",
        "OPERATOR_LOGGING": "info",
        "OPERATOR_NAMESPACE": None,
        "OPERATOR_SERVICE_ACCOUNT_NAME": "meshwright",
        "POD_IP": None,
        "POD_NAME": None,
        "PROXY_FIREWALL_MODE": "auto",
        "PROXY_IMAGE": "tailscale/tailscale:v1.102.5",
        "PROXY_TAGS": "tag:k8s",
    }
    assert "not used" not in release.notes


def test_every_value_reaches_the_pod(render):
    release = render(EVERY_VALUE)
    assert release.env == render().env | {
        "API_PROXY_GROUP": "tailscale-operator-api",
        "API_PROXY_MODE": "auth",
        "COREDNS_CONFIG_MAP": "kube-system/rke2-coredns",
        "MESHWRIGHT_RUNNER": "stock",
        "MESHWRIGHT_WORKERS": "4",
        "NODE": None,
        "OPERATOR_DEFAULT_LOAD_BALANCER": "true",
        "OPERATOR_LOGGING": "debug",
        "OPERATOR_LOGIN_SERVER": "https://control.example.com",
        "PROXY_DEFAULT_CLASS": "standard",
        "PROXY_FIREWALL_MODE": "nftables",
        "PROXY_IMAGE": "ghcr.io/tailscale/tailscale:stable",
        "PROXY_IMAGE_PULL_SECRETS": "registry",
        "PROXY_TAGS": "tag:k8s,tag:prod",
    }
    pod = release.pod["spec"]
    assert release.container["image"] == "registry.example.com/meshwright:20270102"
    assert release.container["imagePullPolicy"] == "Always"
    assert release.deployment["spec"]["replicas"] == 2
    assert release.deployment["metadata"]["annotations"] == {"owner": "platform", "reloader.stakater.com/auto": "true"}
    assert release.pod["metadata"]["annotations"] == {"prometheus.io/scrape": "true", "prometheus.io/port": "8080"}
    assert release.pod["metadata"]["labels"]["team"] == "network"
    accounts = {one["metadata"]["name"]: one["metadata"] for one in release.of_kind("ServiceAccount")}
    assert "eks.amazonaws.com/role-arn" in accounts["meshwright"]["annotations"]
    assert pod["nodeSelector"] == {"kubernetes.io/os": "linux", "node-role.kubernetes.io/control-plane": ""}
    assert pod["tolerations"] == [{"operator": "Exists"}]
    assert pod["priorityClassName"] == "system-cluster-critical"
    assert pod["securityContext"]["fsGroup"] == 1000680000
    assert list(pod["affinity"]) == ["nodeAffinity"]
    assert "unknown" not in release.notes


@pytest.mark.parametrize(
    "values",
    [
        "{oauth: , headscale: , operatorConfig: , proxyConfig: , runner: , ingressClass: , installCRDs: }",
        "{ingressClass: {enabled: , name: ''}, coreDNS: {manage: , namespace: ''}}",
        "operatorConfig: {image: , resources: {limits: }, extraEnv: , securityContext: , podLabels: , logging: }",
        "proxyConfig: {image: {tag: '', digest: ''}, defaultTags: '', firewallMode: ''}",
        "{oauth: {}, oauthSecretVolume: {}, operatorConfig: {securityContext: {}, resources: {}}, global: {a: 1}}",
    ],
)
def test_empty_values_take_their_defaults(render, values):
    assert render(values) == render()


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ("{repo: a/b, repository: c/d}", "a/b:v1.102.5"),
        ("{repository: 'host:5000/b', tag: '1.80'}", "host:5000/b:1.80"),
        ("{tag: 1234567}", "tailscale/tailscale:1234567"),
        ("{tag: v1, digest: 'sha256:abc'}", "tailscale/tailscale@sha256:abc"),
    ],
)
def test_image_spellings(render, image, expected):
    assert render(f"proxyConfig: {{image: {image}}}").env["PROXY_IMAGE"] == expected


@pytest.mark.parametrize("tags", [["tag:a", "tag:b"], "tag:a,tag:b", " tag:a , tag:b,", ["tag:a, tag:b", "tag:a"]])
def test_tag_spellings(render, tags):
    assert render({"proxyConfig": {"defaultTags": tags}}).env["PROXY_TAGS"] == "tag:a,tag:b"


@pytest.mark.parametrize(("flag", "count"), [(True, 8), ("true", 8), ("True", 8), (False, 0), ("false", 0)])
def test_install_crds(render, flag, count):
    assert len(render({"installCRDs": flag}).of_kind("CustomResourceDefinition")) == count


@pytest.mark.parametrize(("values", "name"), [("", "tailscale"), ("ingressClass: {name: 'no'}", "no")])
def test_ingress_class_is_ours_and_never_the_default(render, values, name):
    release = render(values)
    (ingress_class,) = release.of_kind("IngressClass")
    assert ingress_class["metadata"]["name"] == release.env["OPERATOR_INGRESS_CLASS_NAME"] == name
    assert ingress_class["spec"] == {"controller": "tailscale.com/ts-ingress"}
    assert "annotations" not in ingress_class["metadata"]


@pytest.mark.parametrize("flag", [False, "false"])
def test_users_own_ingress_class_is_still_served(render, flag):
    release = render({"ingressClass": {"enabled": flag, "name": "mine"}})
    assert release.of_kind("IngressClass") == []
    assert release.env["OPERATOR_INGRESS_CLASS_NAME"] == "mine"


@pytest.mark.parametrize("flag", [False, "false"])
def test_coredns_is_left_alone_unless_managed(render, flag):
    assert render({"coreDNS": {"manage": flag, "namespace": "dns", "configMap": "mine"}}) == render()


def test_pull_secrets_serve_operator_and_proxies(render):
    release = render("imagePullSecrets: [{name: a}, b]")
    assert release.pod["spec"]["imagePullSecrets"] == [{"name": "a"}, {"name": "b"}]
    assert release.env["PROXY_IMAGE_PULL_SECRETS"] == "a,b"


def test_numbers_from_the_command_line(render):
    release = render("", "--set=runner.workers=3", "--set-string=operatorConfig.replicas=0")
    assert (release.env["MESHWRIGHT_WORKERS"], release.deployment["spec"]["replicas"]) == ("3", 0)


def test_extra_env_replaces_ours_without_a_duplicate(render):
    env = render("operatorConfig: {extraEnv: [{name: PROXY_TAGS, value: 'tag:x'}]}").container["env"]
    assert [variable["value"] for variable in env if variable["name"] == "PROXY_TAGS"] == ["tag:x"]


@pytest.mark.parametrize(
    ("mode", "given", "requests", "limits"),
    [
        ("resident", {}, {"cpu": "50m", "memory": "192Mi"}, {"memory": "256Mi"}),
        ("stock", {}, {"cpu": "50m", "memory": "192Mi"}, {"memory": "1Gi"}),
        ("stock", {"limits": {"memory": "128Mi"}}, {"cpu": "50m"}, {"memory": "128Mi"}),
        ("resident", {"requests": {"memory": "1Gi"}}, {"cpu": "50m", "memory": "1Gi"}, {}),
        ("resident", {"limits": {"cpu": 0.02}}, {"memory": "192Mi"}, {"cpu": "0.02", "memory": "256Mi"}),
    ],
)
def test_default_resources_never_clash_with_the_users(render, mode, given, requests, limits):
    release = render({"runner": {"mode": mode}, "operatorConfig": {"resources": given}})
    assert release.container["resources"] == {"requests": requests, "limits": limits}


def test_security_context_is_merged_over_ours(render):
    release = render("operatorConfig: {securityContext: {runAsUser: 7, readOnlyRootFilesystem: false}}")
    assert release.container["securityContext"] == {
        "runAsUser": 7,
        "readOnlyRootFilesystem": False,
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
    }


def test_pod_labels_cannot_break_the_selector(render):
    release = render("operatorConfig: {podLabels: {app.kubernetes.io/name: other}}")
    assert release.deployment["spec"]["selector"]["matchLabels"].items() <= release.pod["metadata"]["labels"].items()


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("meshwright", "", "meshwright"),
        ("edge", "", "edge-meshwright"),
        ("edge", "nameOverride: vpn", "edge-vpn"),
        ("edge", "fullnameOverride: operator", "operator"),
    ],
)
def test_names(render, name, values, expected):
    release = render(values, "--set=installCRDs=false,ingressClass.enabled=false", name=name)
    assert {item["metadata"]["name"] for item in release.objects} == {
        expected,
        f"{expected}-grants",
        f"{expected}-proxy-groups",
    }
    assert release.pod["spec"]["serviceAccountName"] == release.env["OPERATOR_SERVICE_ACCOUNT_NAME"] == expected


@pytest.mark.parametrize("text", ["{{ 7*7 }}", "a: b # c", "one\n---\nkind: Pod", "no", "0123", "'\"\\", "é <&>"])
def test_text_stays_text(render, text):
    release = render(
        {
            "oauth": {"clientId": text, "audience": text},
            "operatorConfig": {"podAnnotations": {text: text}, "priorityClassName": text},
            "proxyConfig": {"defaultProxyClass": text},
        }
    )
    assert release.env["CLIENT_ID"] == release.env["PROXY_DEFAULT_CLASS"] == text
    assert release.pod["metadata"]["annotations"] == {text: text}
    assert release.pod["spec"]["priorityClassName"] == text


def test_kubernetes_does_not_expand_our_variables(render):
    assert render("loginServer: http://a/$(POD_NAME)").env["OPERATOR_LOGIN_SERVER"] == "http://a/$$(POD_NAME)"


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ("installCRDs: maybe", "installCRDs"),
        ("oauth: secret", "oauth"),
        ("loginServer: control.example.com", "loginServer"),
        ("runner: {mode: fast}", "mode"),
        ("runner: {workers: 0}", "workers"),
        ("operatorConfig: {replicas: -1}", "replicas"),
        ("operatorConfig: {extraEnv: {A: b}}", "extraEnv"),
        ("operatorConfig: {podLabels: {version: 1.10}}", "podLabels"),
        ("proxyConfig: {image: {tag: 1.80}}", "tag"),
        ("proxyConfig: {defaultTags: 'tag:a,k8s'}", 'proxyConfig.defaultTags has "k8s"'),
        ("apiServerProxyConfig: {mode: auth}", "mode"),
        ("ingressClass: {enabled: []}", "enabled"),
        ("ingressClass: {name: My Class}", "name"),
        ("coreDNS: {configMap: kube-system/coredns}", "configMap"),
    ],
)
def test_wrong_values_are_refused_by_name(refusal, values, named):
    assert named in refusal(values)


def test_unknown_keys_are_named_and_change_nothing(render):
    release = render("{colour: red, operatorConfig: {image: {tga: x}, resources: {cpu: 1}}, runner.mode: stock}")
    assert release.objects == render().objects
    for key in ("colour", "operatorConfig.image.tga", "operatorConfig.resources.cpu", "runner.mode"):
        assert f"- {key} is unknown" in release.notes


def test_values_with_no_effect_are_named_and_change_nothing(render):
    release = render("{operatorConfig: {defaultTags: 'tag:a'}}")
    assert release.objects == render().objects
    assert "- operatorConfig.defaultTags has no effect yet" in release.notes
    assert "operatorConfig.sharedACMEAccountKey" not in release.notes


@pytest.mark.parametrize(
    ("values", "mode", "impersonates"),
    [
        ("{}", None, False),
        ("{mode: true}", "auth", True),
        ("{mode: 'true'}", "auth", True),
        ("{mode: noauth}", "noauth", False),
        ("{mode: 'false', allowImpersonation: 'true'}", None, True),
    ],
)
def test_only_a_value_that_asks_for_it_lets_anything_impersonate(render, values, mode, impersonates):
    release = render(f"apiServerProxyConfig: {values}")
    assert release.env.get("API_PROXY_MODE") == mode
    assert (
        any("impersonate" in rule["verbs"] for role in release.of_kind("ClusterRole") for rule in role["rules"])
        is impersonates
    )


def test_tailscales_operator_image_gets_a_warning(render):
    assert "WARNING" in render("operatorConfig: {image: {repo: ghcr.io/tailscale/k8s-operator}}").notes
