"""What every route is given."""

from dataclasses import dataclass
from typing import Annotated, cast

from fastapi import Depends, Request

from adapters.formats import Limits
from adapters.ledger import Store
from worker.settings import Settings


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    store: Store
    limits: Limits


def context_of(request: Request) -> Context:
    return cast("Context", request.app.state.context)


WithContext = Annotated[Context, Depends(context_of)]
