from base64 import b64decode

import pytest

HEADSCALE = "https://headscale.example.com"


def mounted(release):
    """Where the credentials are mounted, and from what."""
    (mount,) = (mount for mount in release.container["volumeMounts"] if mount["name"] == "credentials")
    (volume,) = (volume for volume in release.pod["spec"]["volumes"] if volume["name"] == "credentials")
    assert "subPath" not in mount, "kubelet never refreshes a subPath"
    return mount["mountPath"], {key: source for key, source in volume.items() if key != "name"}


def secrets(release):
    return {
        secret["metadata"]["name"]: {key: b64decode(value).decode() for key, value in secret["data"].items()}
        for secret in release.of_kind("Secret")
    }


def test_no_credentials_means_the_users_own_secret(render):
    release = render()
    assert mounted(release) == ("/oauth", {"secret": {"secretName": "operator-oauth"}})
    assert secrets(release) == {}
    assert "your Secret operator-oauth" in release.notes


def test_oauth_client(render):
    release = render({"oauth": {"clientId": 1234567, "clientSecret": "hush: {{ 7*7 }}\n"}})
    assert mounted(release) == ("/oauth", {"secret": {"secretName": "operator-oauth"}})
    assert secrets(release) == {"operator-oauth": {"client_id": "1234567", "client_secret": "hush: {{ 7*7 }}"}}
    assert "hush" not in f"{release.deployment}{release.notes}"


def test_secret_volume_wins_over_oauth_and_says_so(render):
    volume = {"csi": {"driver": "secrets-store.csi.k8s.io", "readOnly": True}}
    release = render({"oauthSecretVolume": volume, "oauth": {"clientId": "id"}})
    assert mounted(release) == ("/oauth", volume)
    assert secrets(release) == {}
    assert "oauth was ignored" in release.notes


def test_workload_identity(render):
    release = render({"oauth": {"clientId": "id", "audience": "api.tailscale.com/id"}})
    token = {"audience": "api.tailscale.com/id", "expirationSeconds": 3600, "path": "token"}
    assert mounted(release) == (
        "/var/run/secrets/tailscale/serviceaccount",
        {"projected": {"sources": [{"serviceAccountToken": token}]}},
    )
    assert release.env["CLIENT_ID"] == "id"
    assert "CLIENT_SECRET_FILE" not in release.env
    assert secrets(release) == {}


@pytest.mark.parametrize(
    ("given", "name", "key", "created"),
    [
        ({"apiKey": "hush\n"}, "meshwright-headscale", "api_key", {"meshwright-headscale": {"api_key": "hush"}}),
        ({"existingSecret": {"name": "mine"}}, "mine", "api_key", {}),
        ({"existingSecret": {"name": "mine", "key": "token"}}, "mine", "token", {}),
    ],
)
def test_headscale(render, given, name, key, created):
    release = render({"headscale": {"url": HEADSCALE, **given}})
    source = {"secret": {"secretName": name, "items": [{"key": key, "path": "api_key"}]}}
    assert mounted(release) == ("/headscale", source)
    assert secrets(release) == created
    assert (release.env["HEADSCALE_URL"], release.env["HEADSCALE_API_KEY_FILE"]) == (HEADSCALE, "/headscale/api_key")
    assert "CLIENT_ID_FILE" not in release.env


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"oauth": {"clientId": "id"}}, "oauth.clientId is set alone"),
        ({"oauth": {"clientSecret": "hush"}}, "oauth.clientId is missing"),
        ({"oauth": {"audience": "a"}}, "oauth.clientId is missing"),
        ({"oauth": {"clientId": "id", "clientSecret": "hush", "audience": "a"}}, "oauth.audience are both set"),
        ({"headscale": {"url": HEADSCALE}}, "without an API key"),
        ({"headscale": {"apiKey": "hush"}}, "without headscale.url"),
        ({"headscale": {"existingSecret": {"name": "mine"}}}, "without headscale.url"),
        ({"headscale": {"url": HEADSCALE, "apiKey": "hush", "existingSecret": {"name": "mine"}}}, "are both set"),
        ({"headscale": {"url": HEADSCALE, "apiKey": "hush"}, "oauth": {"clientId": "id"}}, "Headscale and Tailscale"),
        ({"headscale": {"url": HEADSCALE}, "oauthSecretVolume": {"emptyDir": {}}}, "Headscale and Tailscale"),
    ],
)
def test_half_given_or_contradictory_credentials(refusal, values, message):
    error = refusal(values)
    assert message in error
    assert "hush" not in error
