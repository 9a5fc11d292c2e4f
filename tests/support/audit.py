"""Claims with an audit check turned on, and what it finds."""

from tests.support.checking import check_in_order
from tests.support.claims import claim, line, terms


def audited(check, parameters, *lines, claim_id="EX-1", **changes):
    """A claim whose terms turn one check on. Each of `lines` replaces keys of the usual line."""
    engagement = terms(audit={check: parameters})
    return claim(claim_id, *(line(**each) for each in lines), engagement=engagement, **changes)


def result_of(*claims, **pipeline_options):
    """The last claim's result, with the others as its history."""
    return check_in_order(*claims, **pipeline_options)[-1]


def found(result):
    """Each finding as its lines and its amount, such as `([1, 2], "15.00")`."""
    return [
        (list(each.lines), None if each.amount is None else str(each.amount))
        for each in result.findings
    ]


def related(result):
    return [[(x.claim_id, x.line) for x in each.related] for each in result.findings]
