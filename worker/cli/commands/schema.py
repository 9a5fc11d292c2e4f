"""`schema`: the JSON Schemas of what goes in and what comes out."""

import json
from enum import StrEnum
from typing import Annotated

import typer
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from policy.claims.claim import Claim
from policy.results.result import Failure, Result
from policy.terms.engagement import Engagement
from worker.cli.options import AsJson
from worker.cli.output.terminal import print_json


class SchemaKind(StrEnum):
    CLAIM = "claim"
    TERMS = "terms"
    RESULT = "result"
    FAILURE = "failure"


def schema(
    kind: Annotated[
        SchemaKind | None, typer.Argument(help="Without it: all four, by name.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print the JSON Schema of a claim, terms, a result or a failure."""
    document = _schema(kind) if kind else {each.value: _schema(each) for each in SchemaKind}
    if as_json:
        print_json(document)
    else:
        typer.echo(json.dumps(document, indent=2))


def _schema(kind: SchemaKind) -> JsonSchemaValue:
    match kind:
        case SchemaKind.CLAIM:
            body = Claim.model_json_schema()
        case SchemaKind.TERMS:
            body = Engagement.model_json_schema()
        case SchemaKind.RESULT:
            body = Result.model_json_schema(mode="serialization")
        case SchemaKind.FAILURE:
            body = Failure.model_json_schema(mode="serialization")
    return {"$schema": GenerateJsonSchema.schema_dialect, **body}
