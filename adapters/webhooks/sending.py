"""One request, signed as Standard Webhooks."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode
from contextlib import suppress

import httpx2

from adapters.webhooks.addresses import (
    Resolver,
    WebhookAddressError,
    addresses_of,
    checked_url,
    resolve,
)
from policy.errors import ExpenseCheckError

TIMEOUT_SECONDS = 10
_SECRET_PREFIX = "whsec_"


class UndeliveredError(ExpenseCheckError):
    """Its message is safe to log: it holds nothing of the address or of the reply's body."""


def new_secret() -> str:
    return _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


class WebhookSender:
    def __init__(self, resolver: Resolver = resolve) -> None:
        self._resolver = resolver
        self._client = httpx2.Client(
            timeout=TIMEOUT_SECONDS,
            follow_redirects=False,
            trust_env=False,  # A proxy would choose the address itself.
            # Connections are pooled by address, so one could be reused under another name.
            limits=httpx2.Limits(max_keepalive_connections=0),
        )

    def send(self, address: str, secret: str, message_id: str, body: bytes) -> None:
        try:
            status = self._post(checked_url(address), _signed(secret, message_id, body), body)
        except WebhookAddressError as error:
            raise UndeliveredError(str(error)) from None
        except httpx2.TimeoutException:
            raise UndeliveredError(f"no reply within {TIMEOUT_SECONDS} seconds") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise UndeliveredError(f"the connection failed ({type(error).__name__})") from None
        except (OSError, UnicodeError):
            raise UndeliveredError("the host's name was not found") from None
        if not httpx2.codes.is_success(status):
            note = ", and redirects are not followed" if httpx2.codes.is_redirect(status) else ""
            raise UndeliveredError(f"the receiver answered {status}{note}")

    def _post(self, url: httpx2.URL, headers: dict[str, str], body: bytes) -> int:
        def post_to(address: str) -> int:
            request = httpx2.Request(  # Not built by the client, which would add its cookies.
                "POST",
                url.copy_with(host=address),
                content=body,
                headers=headers | {"Host": url.netloc.decode()},
                extensions={
                    "sni_hostname": url.raw_host.decode(),
                    "timeout": self._client.timeout.as_dict(),
                },
            )
            reply = self._client.send(request, stream=True)
            reply.close()  # Unread: it may be of any size.
            return reply.status_code

        *others, last = addresses_of(url, self._resolver)
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return post_to(address)
        return post_to(last)


def _signed(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    now = str(int(time.time()))
    key = b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "User-Agent": "expensecheck",
        "webhook-id": message_id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
