"""Why a request is refused, and how the API says so."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue
from starlette.exceptions import HTTPException

from policy.errors import ErrorCode


class HttpCode(StrEnum):
    """The closed list of codes that only HTTP gives."""

    INVALID_REQUEST = "invalid-request"
    UNKNOWN_HOST = "unknown-host"
    UNAUTHENTICATED = "unauthenticated"
    FORBIDDEN = "forbidden"
    THROTTLED = "throttled"
    CROSS_SITE = "cross-site"
    NOT_FOUND = "not-found"
    METHOD_NOT_ALLOWED = "method-not-allowed"
    WRONG_STATE = "wrong-state"
    ID_TAKEN = "id-taken"
    INVALID_ANSWER = "invalid-answer"
    STORE_UNAVAILABLE = "store-unavailable"

    @property
    def retryable(self) -> bool:
        return self is HttpCode.STORE_UNAVAILABLE


_STATUSES: dict[HttpCode | ErrorCode, int] = {
    HttpCode.UNKNOWN_HOST: 400,
    HttpCode.UNAUTHENTICATED: 401,
    HttpCode.FORBIDDEN: 403,
    HttpCode.CROSS_SITE: 403,
    HttpCode.NOT_FOUND: 404,
    HttpCode.METHOD_NOT_ALLOWED: 405,
    HttpCode.WRONG_STATE: 409,
    HttpCode.ID_TAKEN: 409,
    ErrorCode.TOO_LARGE: 413,
    HttpCode.THROTTLED: 429,
    ErrorCode.INTERNAL_ERROR: 500,
    HttpCode.STORE_UNAVAILABLE: 503,
}


class RefusedError(HTTPException):
    """FastAPI turns any other exception that is raised while it reads a form into a bare 400."""

    def __init__(self, code: HttpCode | ErrorCode, message: str, *, path: str = "") -> None:
        super().__init__(_STATUSES.get(code, 422), message)
        self.code = code
        self.path = path


class ProblemDetail(BaseModel):
    code: ErrorCode | HttpCode
    path: str
    message: str
    retryable: bool


class Problem(BaseModel):
    """The shape of a failure, with the codes of HTTP added."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    schema_version: Literal[1] = 1
    claim_id: str | None = Field(description="Null if the request names no claim.")
    metadata: dict[str, JsonValue]
    error: ProblemDetail
