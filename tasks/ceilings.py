"""How much of each of its ceilings an engagement has used."""

from adapters.ledger import Store
from policy.audit.ceilings import CeilingCounting, CeilingUse
from policy.rules.reference import ExchangeRates


def ceilings_used(
    store: Store, engagement_id: str, rates: ExchangeRates | None = None
) -> list[CeilingUse]:
    """By every claim admitted so far. Empty if no ceiling is registered for the engagement."""
    terms = store.terms.get(engagement_id)
    if terms is None or terms.ceilings is None:
        return []
    return CeilingCounting(engagement_id, terms, rates).use(store.history.tallies)
