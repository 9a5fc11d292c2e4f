"""What every route is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Annotated, cast

import structlog
from fastapi import Depends, Request

from adapters.formats import Limits
from adapters.ledger import Store
from policy.errors import UsageError
from policy.rules.reference import ExchangeRates, Reference
from worker.settings import Settings
from worker.wiring import reference


@dataclass(frozen=True)
class Context:
    settings: Settings
    store: Store
    limits: Limits

    @property
    def rates(self) -> ExchangeRates | None:
        return self._reference().exchange_rates

    @property
    def worth(self) -> Mapping[str, Decimal]:
        """What the queue ranks currencies by."""
        return rates.latest_worth() if (rates := self.rates) else {}

    @cached_property
    def _reference(self) -> Callable[[], Reference]:
        """A server may lack the workers' files. It then does without rates, and still serves."""
        unused = dict.fromkeys(("gsa_rates", "card_statements", "rate_tables"))
        try:
            return reference(self.settings.model_copy(update=unused))
        except UsageError as error:
            structlog.get_logger().warning("rates.unavailable", cause=str(error))
            return Reference


def context_of(request: Request) -> Context:
    return cast("Context", request.app.state.context)


WithContext = Annotated[Context, Depends(context_of)]
