"""The generated CRDs, as a real API server enforces them."""

import json

import pytest
import yaml

from codegen.api_docs import example
from codegen.kinds import KINDS


def manifest(kind, spec):
    return f"{{apiVersion: tailscale.com/v1alpha1, kind: {kind}, metadata: {{name: crd-test}}, spec: {spec}}}"


def try_creating(cluster, text):
    document = yaml.safe_load(text)
    return cluster.kubectl("create", "--dry-run=server", "--output=json", "--filename=-", stdin=document, check=False)


FULL_POD = """{statefulSet: {labels: {a: b}, pod: {
    affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
        {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {a: b}}}}]}},
    tolerations: [{operator: Exists, tolerationSeconds: 5}],
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}],
    securityContext: {sysctls: [{name: net.ipv4.ip_forward, value: "1"}], seccompProfile: {type: RuntimeDefault}},
    imagePullSecrets: [{name: registry}],
    dnsPolicy: None, dnsConfig: {nameservers: [10.0.0.1], options: [{name: edns0}]},
    tailscaleContainer: {
        env: [{name: A, value: "{{ 7*7 }}"}], debug: {enable: false},
        securityContext: {capabilities: {add: [NET_ADMIN]}},
        resources: {requests: {cpu: 1, memory: 1.5Gi}, limits: {cpu: "0.5", memory: "1e9", squat.ai/tun: 1}}}}}}"""
FULL_NAMESERVER = """{coreDNS: {manage: true}, nameserver: {
    image: {repo: a/b, tag: v1}, replicas: 0, service: {clusterIP: 10.96.0.53},
    pod: {nodeSelector: {a: b}, tolerations: [{operator: Exists}], affinity: {}, imagePullSecrets: [{name: a}]}}}"""
FULL_RECORDER = """{replicas: 2, tags: ['tag:a'], tailnet: other,
    storage: {s3: {endpoint: s3.example.com, bucket: b, credentials: {secret: {name: keys}}}},
    statefulSet: {labels: {a: b}, annotations: {a: b}, pod: {
        labels: {a: b}, securityContext: {runAsUser: 7}, serviceAccount: {name: a.b-c, annotations: {a: b}},
        container: {image: a/b, imagePullPolicy: Never, env: [{name: A, value: b}], resources: {limits: {cpu: 1}}}}}}"""
ONE_ELASTIC_IP = "aws: {elasticIPs: [{allocationID: eipalloc-0a, subnetID: subnet-0b}]}"


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("Connector", "{exitNode: true}"),
        ("Connector", "{exitNode: true, subnetRouter: {advertiseRoutes: [10.0.0.0/8, 'fd00::/64']}}"),
        ("Connector", "{exitNode: false, appConnector: {}}"),
        ("Connector", "{exitNode: true, hostname: edge, replicas: 1, tags: ['tag:a']}"),
        ("Connector", "{exitNode: true, hostnamePrefix: edge-, replicas: 0, tailnet: other}"),
        ("ProxyClass", "{}"),
        ("ProxyClass", FULL_POD),
        ("ProxyClass", "{metrics: {enable: true, serviceMonitor: {enable: true, labels: {release: ''}}}}"),
        ("ProxyClass", "{metrics: {enable: false, serviceMonitor: {enable: false}}}"),
        ("ProxyClass", "{tailscale: {acceptRoutes: true}, tailscaledConfig: {acceptRoutes: 'true'}}"),
        ("ProxyClass", "{tailscale: {acceptRoutes: false}, tailscaledConfig: {acceptRoutes: 'false'}}"),
        ("ProxyClass", "{tailscale: {}, tailscaledConfig: {acceptRoutes: 'true'}}"),
        ("ProxyClass", "{staticEndpoints: {nodePort: {ports: [{port: 30000}, {port: 30001, endPort: 30001}]}}}"),
        ("DNSConfig", "{nameserver: {}}"),
        ("DNSConfig", FULL_NAMESERVER),
        ("Recorder", "{enableUI: true, replicas: 1}"),
        ("Recorder", FULL_RECORDER),
        ("Tailnet", "{loginUrl: 'https://control.example.com', credentials: {secretName: a}}"),
        ("PeerRelay", "{replicas: 3, hostnamePrefix: a, proxyClass: b, tailnet: c, service: {annotations: {a: b}}}"),
        ("PeerRelay", f"{{replicas: 1, {ONE_ELASTIC_IP}}}"),
        ("PeerRelay", f"{{replicas: 0, {ONE_ELASTIC_IP}}}"),
    ],
)
def test_a_good_spec_is_stored_as_written_and_parses(cluster, kind, spec):
    result = try_creating(cluster, manifest(kind, spec))
    assert result.returncode == 0, result.stderr
    stored = json.loads(result.stdout)["spec"]
    assert stored == yaml.safe_load(spec)
    (model,) = (known.spec for known in KINDS if known.name == kind)
    assert model.model_validate(stored).model_dump(by_alias=True, exclude_unset=True) == stored


@pytest.mark.parametrize(
    ("kind", "spec", "message"),
    [
        ("Connector", "{}", "would do nothing"),
        ("Connector", "{exitNode: false}", "would do nothing"),
        ("Connector", "{exitNode: true, appConnector: {}}", "cannot be combined"),
        ("Connector", "{subnetRouter: {advertiseRoutes: [10.0.0.0/8]}, appConnector: {}}", "cannot be combined"),
        ("Connector", "{exitNode: true, hostname: edge, replicas: 2}", "use hostnamePrefix"),
        ("Connector", "{exitNode: true, hostname: edge, hostnamePrefix: edge}", "remove one of them"),
        ("Connector", "{exitNode: true, replicas: -1}", "spec.replicas"),
        ("Connector", "{exitNode: true, tags: [k8s]}", "spec.tags[0]"),
        ("Connector", "{subnetRouter: {advertiseRoutes: []}}", "at least 1 items"),
        ("Connector", "{subnetRouter: {advertiseRoutes: [10.0.0.1]}}", "cidr"),
        ("ProxyClass", "{metrics: {enable: false, serviceMonitor: {enable: true}}}", "needs metrics"),
        ("ProxyClass", "{tailscaledConfig: {acceptRoutes: 'yes'}}", 'must be "true" or "false"'),
        ("ProxyClass", "{tailscale: {acceptRoutes: true}, tailscaledConfig: {acceptRoutes: 'false'}}", "disagree"),
        ("ProxyClass", "{tailscale: {acceptRoutes: false}, tailscaledConfig: {acceptRoutes: 'true'}}", "disagree"),
        ("ProxyClass", "{staticEndpoints: {nodePort: {ports: [{port: 30001, endPort: 30000}]}}}", "swap them"),
        ("ProxyClass", "{staticEndpoints: {nodePort: {ports: [{port: 65536}]}}}", "65535"),
        ("ProxyClass", "{statefulSet: {pod: {tailscaleContainer: {resources: {limits: {memory: 1GB}}}}}}", "memory"),
        ("ProxyClass", "{statefulSet: {pod: {affinity: {nodeAfinity: {}}}}}", "nodeAfinity"),
        ("ProxyClass", "{statefulSet: {pod: {topologySpreadConstraints: [{maxSkew: 1}]}}}", "topologyKey"),
        ("DNSConfig", "{}", "spec.nameserver: Required"),
        ("DNSConfig", "{nameserver: {replicas: -1}}", "spec.nameserver.replicas"),
        ("Recorder", "{}", "set enableUI to true"),
        ("Recorder", "{enableUI: false, storage: {}}", "set enableUI to true"),
        ("Recorder", "{enableUI: true, replicas: 2}", "need shared storage"),
        ("Recorder", "{enableUI: true, statefulSet: {pod: {serviceAccount: {name: A}}}}", "serviceAccount.name"),
        ("Tailnet", "{credentials: {}}", "secretName: Required"),
        ("PeerRelay", f"{{replicas: 2, {ONE_ELASTIC_IP}}}", "an entry for each replica"),
        ("PeerRelay", "{aws: {elasticIPs: [{allocationID: 192.0.2.1, subnetID: subnet-0b}]}}", "allocationID"),
        ("PeerRelay", "{hostnamePrefix: -a}", "spec.hostnamePrefix"),
    ],
)
def test_a_bad_spec_is_refused(cluster, kind, spec, message):
    assert message in try_creating(cluster, manifest(kind, spec)).stderr


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_documented_example_is_accepted(cluster, kind):
    assert try_creating(cluster, json.dumps(example(kind))).returncode == 0


@pytest.mark.parametrize(("kind", "spec"), [("Recorder", "{enableUI: true}"), ("PeerRelay", f"{{{ONE_ELASTIC_IP}}}")])
def test_replicas_is_filled_in(cluster, kind, spec):
    assert json.loads(try_creating(cluster, manifest(kind, spec)).stdout)["spec"]["replicas"] == 1


@pytest.fixture
def create(cluster, kind):
    yield lambda spec: cluster.kubectl("create", "--filename=-", stdin=yaml.safe_load(manifest(kind, spec)))
    cluster.kubectl("delete", kind, "crd-test")


def patch(cluster, kind, body, *flags):
    return cluster.kubectl("patch", kind, "crd-test", "--type=merge", "--patch", json.dumps(body), *flags, check=False)


@pytest.mark.parametrize(("before", "after"), [("a", "b"), ("a", None), ("null", "b")])
@pytest.mark.parametrize(
    ("kind", "fields"), [("Connector", "exitNode: true"), ("Recorder", "enableUI: true"), ("PeerRelay", "replicas: 1")]
)
def test_tailnet_cannot_be_changed_added_or_removed(cluster, create, kind, fields, before, after):
    create(f"{{{fields}, tailnet: {before}}}")
    assert f"immutable: delete this {kind}" in patch(cluster, kind, {"spec": {"tailnet": after}}).stderr
    assert patch(cluster, kind, {"spec": {"replicas": 0}}).returncode == 0


@pytest.mark.parametrize(
    ("kind", "condition_type", "fields", "columns"),
    [
        (
            "Connector",
            "ConnectorReady",
            {
                "subnetRoutes": "10.0.0.0/8",
                "isExitNode": True,
                "isAppConnector": False,
                "devices": [{"hostname": "a.example.ts.net", "tailnetIPs": ["100.64.0.1"]}],
            },
            {"SUBNETROUTES": "10.0.0.0/8", "ISEXITNODE": "true", "ISAPPCONNECTOR": "false"},
        ),
        ("DNSConfig", "NameserverReady", {"nameserver": {"ip": "10.96.0.53"}}, {"NAMESERVERIP": "10.96.0.53"}),
        ("Recorder", "RecorderReady", {"devices": [{"hostname": "a", "url": "https://a"}]}, {"URL": "https://a"}),
        ("Tailnet", "TailnetReady", {}, {}),
        (
            "PeerRelay",
            "PeerRelayReady",
            {"endpoints": [{"replica": 0, "address": "192.0.2.1", "port": 41641}]},
            {"ENDPOINTS": "192.0.2.1"},
        ),
    ],
)
def test_status_shows_in_the_columns(cluster, create, kind, condition_type, fields, columns):
    create(next(known.example for known in KINDS if known.name == kind))
    condition = {"status": "True", "reason": "Works", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}
    conditions = [{"type": condition_type, **condition}, {"type": "Ready", **condition}]
    status = {"observedGeneration": 1, "conditions": conditions, **fields}
    stored = patch(cluster, kind, {"status": status}, "--subresource=status", "--output=json")
    assert json.loads(stored.stdout)["status"] == status

    header, row = (line.split() for line in cluster.kubectl("get", kind, "crd-test").stdout.splitlines())
    assert header == ["NAME", *columns, "STATUS", "READY", "AGE"]
    assert row[:-1] == ["crd-test", *columns.values(), "Works", "True"]
    assert "crd-test" in cluster.kubectl("get", "meshwright").stdout
