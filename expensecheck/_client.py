"""A client for the HTTP API of a running service."""

import time
from collections.abc import Mapping
from typing import Self
from urllib.parse import quote

import httpx2

from expensecheck._json import as_json
from policy.errors import ExpenseCheckError
from policy.review.status import ClaimStatus, Submission

_POLL_SECONDS = 0.2


class ServiceError(ExpenseCheckError):
    """The service refused a request, or could not be reached."""

    def __init__(self, message: str, *, code: str, retryable: bool) -> None:
        super().__init__(message)
        self.code = code
        """One of the API's error codes, or `unreachable`."""
        self.retryable = retryable


class Client:
    """Every method raises `ServiceError`. Sending the same claim or terms again is harmless."""

    def __init__(
        self, url: str = "http://127.0.0.1:8400", *, token: str | None = None, timeout: float = 30
    ) -> None:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx2.Client(base_url=url, headers=headers, timeout=timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def add_terms(self, engagement_id: str, terms: Mapping[str, object]) -> None:
        """Register or replace an engagement's terms."""
        self._request("PUT", f"/v1/engagements/{_segment(engagement_id)}", as_json(terms))

    def submit(self, claim: Mapping[str, object]) -> Submission:
        """Returns once the claim is durably stored."""
        return Submission.model_validate_json(self._request("POST", "/v1/claims", as_json(claim)))

    def status(self, claim_id: str) -> ClaimStatus:
        reply = self._request("GET", f"/v1/claims/{_segment(claim_id)}")
        return ClaimStatus.model_validate_json(reply)

    def wait(self, claim_id: str, *, timeout: float = 600) -> ClaimStatus:
        """The claim's status once it is done or failed, or as it stands at the timeout."""
        deadline = time.monotonic() + timeout
        while not (status := self.status(claim_id)).state.is_final and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        return status

    def _request(self, method: str, path: str, body: bytes | None = None) -> bytes:
        try:
            reply = self._http.request(method, path, content=body)
        except httpx2.TransportError as error:
            message = f"the service did not answer: {error}"
            raise ServiceError(message, code="unreachable", retryable=True) from error
        if not reply.is_success:
            raise _refusal(reply)
        return reply.content


def _refusal(reply: httpx2.Response) -> ServiceError:
    try:
        error = reply.json()["error"]
        message = ": ".join(filter(None, (error["path"], error["message"])))
        return ServiceError(message, code=error["code"], retryable=error["retryable"])
    except (ValueError, LookupError, TypeError):
        message = f"HTTP {reply.status_code} came from something other than the service"
        return ServiceError(message, code="unreachable", retryable=reply.is_server_error)


def _segment(name: str) -> str:
    """Dots too, or an id of `..` would be taken for a step in the path."""
    return quote(name, safe="").replace(".", "%2E")
