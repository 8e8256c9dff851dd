"""Mint single-use auth keys. The result holds them, so use no_log."""

from ..plugin_utils.plans.names import Json
from ..plugin_utils.plans.plan import KeyRequest
from ._api import ApiAction


class ActionModule(ApiAction):
    def perform(self, tailnet: str, requests: list[KeyRequest]) -> Json:
        server, keys = self.control(tailnet), {}
        for request in requests:
            key = "not-minted" if self.check_mode else server.mint_key(request["tags"], request["lifetime"])
            keys[request["secret"]] = key
            self.changes.append(f"auth key for {request['secret']} minted")
        return {"auth_keys": keys}
