"""What the API's routes share."""

from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.convertors import PathConvertor, register_url_convertor

Shape = TypeVar("Shape", bound=BaseModel)


class _AnyText(PathConvertor):
    """An id may hold a line break, at which Starlette's `path` stops."""

    regex = r"[\s\S]+"


register_url_convertor("text", _AnyText())


async def _raw_body(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(_raw_body)]
"""FastAPI's own parsing would turn amounts into floats, and run before the caller is checked."""


def api_router(tag: str) -> APIRouter:
    def function_name(route: APIRoute) -> str:
        return route.name

    return APIRouter(tags=[tag], generate_unique_id_function=function_name)


def takes(model: type[BaseModel] | None, *raw_types: str) -> dict[str, Any]:
    """The OpenAPI description of a body that a route reads for itself."""
    content = {kind: {"schema": {"type": "string"}} for kind in raw_types}
    if model:
        schema = {"$ref": f"#/components/schemas/{model.__name__}"}
        content = {"application/json": {"schema": schema}} | content
    return {"requestBody": {"required": True, "content": content}}


def parse_body(shape: type[Shape], body: bytes) -> Shape:
    try:
        return shape.model_validate_json(body)
    except ValidationError as error:
        faults = [{**each, "loc": ("body", *each["loc"])} for each in error.errors()]
        raise RequestValidationError(faults) from None
