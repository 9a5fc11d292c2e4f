"""`schema`: the JSON Schemas of what goes in and what comes out."""

import json
from enum import StrEnum
from typing import Annotated

import typer
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from policy.claim import Claim
from policy.result import Failure, Result
from policy.terms import Engagement
from worker.cli.options import AsJson
from worker.cli.terminal import print_json


class Kind(StrEnum):
    CLAIM = "claim"
    TERMS = "terms"
    RESULT = "result"
    FAILURE = "failure"


def schema(
    kind: Annotated[Kind | None, typer.Argument(help="Without it: all four, by name.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the JSON Schema of a claim, terms, a result or a failure."""
    document = _schema(kind) if kind else {each.value: _schema(each) for each in Kind}
    if as_json:
        print_json(document)
    else:
        typer.echo(json.dumps(document, indent=2))


def _schema(kind: Kind) -> JsonSchemaValue:
    match kind:
        case Kind.CLAIM:
            body = Claim.model_json_schema()
        case Kind.TERMS:
            body = Engagement.model_json_schema()
        case Kind.RESULT:
            body = Result.model_json_schema(mode="serialization")
        case Kind.FAILURE:
            body = Failure.model_json_schema(mode="serialization")
    return {"$schema": GenerateJsonSchema.schema_dialect, **body}
