"""What the benchmark reads from, and clears out of, the stand-in for Tailscale's service."""

from bench.api import Json
from lab.standin_admin import MINT_KEY, StandinAdmin

_SERVICES = "/api/v2/tailnet/-/vip-services"


class Control(StandinAdmin):
    @property
    def url(self) -> str:
        return str(self.http.base_url).rstrip("/")

    def add_client(self, client: Json) -> None:
        self.http.put(f"/admin/clients/{client['id']}", json=client).raise_for_status()

    def keys_minted(self) -> int:
        return self.calls()[MINT_KEY]

    def routes(self, hostname: str) -> list[str]:
        devices = (device for device in self._devices() if device["hostname"] == hostname)
        return [route for device in devices for route in device["advertisedRoutes"]]

    def delete_devices(self, hostname_prefix: str) -> None:
        for device in self._devices():
            if device["hostname"].startswith(hostname_prefix):
                self.http.delete(f"/api/v2/device/{device['id']}").raise_for_status()

    def delete_services(self, name_prefix: str) -> None:
        for service in self.http.get(_SERVICES).raise_for_status().json()["vipServices"]:
            if service["name"].startswith(f"svc:{name_prefix}"):
                self.http.delete(f"{_SERVICES}/{service['name']}").raise_for_status()

    def _devices(self) -> list[Json]:
        response = self.http.get("/api/v2/tailnet/-/devices", params={"fields": "all"})
        return list(response.raise_for_status().json()["devices"])
