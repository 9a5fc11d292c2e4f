"""The API's description. FastAPI's is completed with what routes read and refuse for themselves."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Request
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import models_json_schema

from policy.claims.claim import Claim
from policy.terms.engagement import Engagement
from worker.web.api.erasures import ErasureRequest
from worker.web.api.events import NewWebhook
from worker.web.api.handovers import NewHandover
from worker.web.api.shapes import NewAnswer, NewSupply, NewTakingBack
from worker.web.refusals import Problem

router = APIRouter(include_in_schema=False)

_SCHEMAS = "#/components/schemas/"
_PROBLEM = {"application/json": {"schema": {"$ref": f"{_SCHEMAS}{Problem.__name__}"}}}
_REFUSALS = {
    "4XX": {"description": "Refused; `error.code` says why.", "content": _PROBLEM},
    "5XX": {"description": "Not available; `error.retryable` is true.", "content": _PROBLEM},
}


@router.get("/openapi.json")
def description(request: Request) -> dict[str, Any]:
    state = request.app.state
    if not hasattr(state, "openapi"):
        state.openapi = _describe(request.app.routes)
    return dict(state.openapi)


def _describe(routes: list[Any]) -> dict[str, Any]:
    document = get_openapi(title="expensecheck", version=version("expensecheck"), routes=routes)
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            operation["responses"] |= _REFUSALS
            if path.startswith("/v1/"):
                operation["security"] = [{"token": []}]
    _, ours = models_json_schema(
        [
            (Claim, "validation"),
            (Engagement, "validation"),
            (NewAnswer, "validation"),
            (NewSupply, "validation"),
            (NewTakingBack, "validation"),
            (NewWebhook, "validation"),
            (NewHandover, "validation"),
            (ErasureRequest, "validation"),
            (Problem, "serialization"),
        ],
        ref_template=_SCHEMAS + "{model}",
    )
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    document["components"] = {
        "schemas": schemas | ours["$defs"],
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    return document
