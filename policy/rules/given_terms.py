"""Engagements given for one run, as `--terms` gives them."""

from collections.abc import Sequence

from policy.claims.claim import Claim
from policy.errors import UsageError
from policy.terms.engagement import Engagement


class GivenTerms:
    """Where only one is given, it also applies to claims that name none and carry none."""

    def __init__(self, engagements: Sequence[Engagement], *, inline_terms: bool = True) -> None:
        self._inline_terms = inline_terms
        self._only = engagements[0] if len(engagements) == 1 else None
        self._by_id: dict[str | None, Engagement] = {}
        for engagement in engagements:
            if self._by_id.setdefault(engagement.engagement_id, engagement) != engagement:
                raise UsageError(f"--terms gives engagement {engagement.engagement_id} twice.")

    def __call__(self, claim: Claim) -> Engagement | None:
        if claim.engagement_id is not None:
            return self._by_id.get(claim.engagement_id)
        return None if claim.engagement and self._inline_terms else self._only
