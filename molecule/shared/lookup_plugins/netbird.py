"""`lookup('netbird', 'groups', account=account)` gives what NetBird's API lists at this moment."""

import httpx2
from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms, variables=None, *, account, **_):
        (path,) = terms
        reply = httpx2.get(f"{account['url']}/api/{path}", headers={"Authorization": f"Token {account['token']}"})
        return [reply.raise_for_status().json() or []]
