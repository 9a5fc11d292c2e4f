import hashlib
import random
import weakref
from decimal import Decimal
from fractions import Fraction
from math import comb

import pytest

from policy.review.sampling import draw, outcome_of, upper_limit
from policy.rules.rulebook import BREACHES
from tests.support.checking import check
from tests.support.claims import claim, line, terms


@pytest.fixture(scope="module")
def month():
    """40 lines, of which every fourth is $20.00 over its cap."""
    return [check(claim(f"É-{n}", line(), line(), line(), line(amount="300"))) for n in range(10)]


def picked(sample):
    return [(each.result.claim_id, each.line.line) for each in sample.drawn]


def test_the_published_method_gives_the_same_lines(month):
    lines = [(result.claim_id, each.line) for result in month for each in result.lines]
    lines.sort(key=lambda each: hashlib.sha256(f"7:{each[0]}:{each[1]}".encode()).hexdigest())
    assert picked(draw(month, size=6, seed=7)) == lines[:6]
    assert picked(draw(month, size=6, seed=8)) != lines[:6]


def test_the_published_method_gives_the_same_digest():
    rows = b"A:1:USD:260.00:0.00:ALLOWED", b"A:2:USD:300.00:20.00:OVER-CAP"
    total = sum(int.from_bytes(hashlib.sha256(row).digest()) for row in rows) % 2**256
    sample = draw([check(claim("A", line(), line(amount="300")))], size=1, seed=0)
    assert int(sample.population.digest, 16) == total


def test_order_changes_nothing_and_a_larger_sample_extends_a_smaller(month):
    first = draw(month, size=6, seed=7)
    again = draw(random.Random(1).sample(month, len(month)), size=9, seed=7)
    assert picked(again)[:6] == picked(first)
    assert again.population.digest == first.population.digest


def test_only_the_drawn_claims_are_kept():
    seen = []

    def results():
        for number in range(40):
            result = check(claim(f"EX-{number}"))
            seen.append(weakref.ref(result))
            yield result
        assert sum(each() is not None for each in seen) <= 5

    assert len(draw(results(), size=3, seed=1).drawn) == 3


def test_the_projection_is_right_on_average_and_the_limit_holds(month):
    samples = [draw(month, size=10, seed=seed) for seed in range(400)]
    assert 190 < sum(each.projections[0].error for each in samples) / 400 < 210
    assert sum(each.most_exceptions >= 10 for each in samples) >= 380


def test_a_size_over_the_population_takes_it_all_and_leaves_no_doubt(month):
    sample = draw(month, size=1000, seed=1)
    assert (len(sample.drawn), sample.exceptions, sample.most_exceptions) == (40, 10, 10)
    assert sample.projections[0].error == 200


def test_each_currency_is_projected_alone_or_not_at_all():
    dollars = check(claim("A", line(amount="300"), line(amount="-300", category="meals")))
    yen = check(claim("B", line(amount="1000"), currency="JPY", engagement=terms(currency="JPY")))
    errors = {
        tuple(each.error for each in draw([dollars, yen], size=1, seed=seed).projections)
        for seed in range(30)
    }
    assert errors == {(720, None), (None, 40), (None, 0)}
    population = draw([dollars], size=1, seed=0).projections[0].population
    assert (population.value, population.refunds) == (0, Decimal(-300))


def test_the_limit_meets_its_definition_for_every_small_population():
    def chance(found, drawn, held, lines):
        ways = sum(comb(held, k) * comb(lines - held, drawn - k) for k in range(found + 1))
        return Fraction(ways, comb(lines, drawn))

    for lines in range(1, 22):
        for drawn in range(1, lines + 1):
            for found in range(drawn + 1):
                counts = range(lines + 1)
                most = max(n for n in counts if chance(found, drawn, n, lines) > Fraction(1, 20))
                assert upper_limit(found, drawn, lines) == most


@pytest.mark.parametrize(("found", "drawn"), [(0, 25), (1, 25), (2, 60), (300, 2000)])
def test_in_a_vast_population_it_is_the_clopper_pearson_limit(found, drawn):
    from scipy.stats import beta

    expected = beta.ppf(0.95, found + 1, drawn - found)
    assert upper_limit(found, drawn, 10**7) / 10**7 == pytest.approx(expected, abs=1e-5)


CONFLICT = {"engagement": terms(firm_policy=[{"category": "hotel", "cap": "250.00"}])}


@pytest.mark.parametrize(
    ("sent", "changes", "initials"),
    [
        (line(), {}, "ppppppp"),
        (line(amount="300", receipt=False), {}, "ppppeep"),
        (line(receipt=None), {"not_supplied": ["receipt"]}, "pppppnp"),
        (line(amount="-5"), {}, "nnnnnnn"),
        (line(receipt=False), CONFLICT, "ennnnnn"),
    ],
)
def test_a_rule_passes_only_if_it_was_tried(sent, changes, initials):
    (checked,) = check(claim("A", sent, **changes)).lines
    assert "".join(outcome_of(checked, rule.clause)[0] for rule in BREACHES) == initials
