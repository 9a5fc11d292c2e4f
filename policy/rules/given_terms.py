"""Engagements given for one run, as `--terms` gives them."""

from collections.abc import Sequence

from policy.claims.claim import Claim
from policy.errors import UsageError
from policy.terms.engagement import Engagement
from policy.terms.extending import in_full


class GivenTerms:
    """One that is alone but for its guidelines also applies to claims that name and carry none."""

    def __init__(self, engagements: Sequence[Engagement], *, inline_terms: bool = True) -> None:
        self._inline_terms = inline_terms
        written: dict[str | None, Engagement] = {}
        for engagement in engagements:
            if written.setdefault(engagement.engagement_id, engagement) != engagement:
                raise UsageError(f"--terms gives engagement {engagement.engagement_id} twice.")
        self._by_id = {name: in_full(terms, written.get) for name, terms in written.items()}
        guidelines = {terms.extends for terms in engagements if terms.extends}
        others = [terms for name, terms in self._by_id.items() if name not in guidelines]
        self._only = others[0] if len(others) == 1 else None

    def named(self, engagement_id: str) -> Engagement | None:
        """In any letter case, unless one is spelt exactly so."""
        wanted = engagement_id.casefold()
        alike = (terms for name, terms in self._by_id.items() if (name or "").casefold() == wanted)
        return self._by_id.get(engagement_id) or next(alike, None)

    def __call__(self, claim: Claim) -> Engagement | None:
        if claim.engagement_id is not None:
            return self.named(claim.engagement_id)
        return None if claim.engagement and self._inline_terms else self._only
