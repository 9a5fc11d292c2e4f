"""The real web application under uvicorn, on a free loopback port."""

import re
import threading

import httpx2

from worker.settings import Settings
from worker.web.listener import listen, url_of
from worker.web.server import build_server

ROLES = {"sam": "submitter", "sue": "submitter", "rita": "reviewer", "ada": "admin"}
TOKENS = {name: f"token-{name[::-1]}-0123456789abcdef" for name in ROLES}
API_TOKENS = ",".join(f"{name}:{role}:{TOKENS[name]}" for name, role in ROLES.items())


class Site:
    def __init__(self, store, **settings):
        self.settings = Settings(**{"port": 0, "shutdown_seconds": 1} | settings)
        self._server = build_server(self.settings, store)
        self.app = self._server.config.app
        self._clients = []
        # The socket already listens, so a request may be sent before the thread has started.
        listener = listen(self.settings)
        self.url = url_of(listener)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def client(self, name=None):
        """An HTTP client that keeps cookies, with the bearer token of a name in `TOKENS`."""
        headers = {"Authorization": f"Bearer {TOKENS[name]}"} if name else {}
        self._clients.append(
            httpx2.Client(
                base_url=self.url, headers=headers, trust_env=False, verify=False, timeout=30
            )
        )
        return self._clients[-1]

    def stop(self):
        for client in self._clients:
            client.close()
        self._server.should_exit = True
        self._thread.join(10)


def refusal(reply):
    """The status and code of a reply, which must have the contract's error shape."""
    body = reply.json()
    assert body.keys() == {"schema_version", "claim_id", "metadata", "error"}, body
    assert body["error"].keys() == {"code", "path", "message", "retryable"}
    return reply.status_code, body["error"]["code"]


def csrf_of(browser):
    page = browser.get("/upload", follow_redirects=True).text
    return re.search(r'name="csrf_token" value="([^"]+)"', page)[1]


def signed_in(site, token):
    browser = site.client()
    browser.post("/sign-in", data={"token": token, "csrf_token": csrf_of(browser)})
    return browser
