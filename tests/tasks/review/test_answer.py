import pytest

from adapters.formats import Limits
from tasks.review.answer import InvalidAnswerError
from tasks.review.answer import answer as give_answer
from tests.support.claims import claim, line
from tests.support.ledger import drain, submit
from tests.support.service import results


def answer(store, **changes):
    given = {"line": 1, "category": "hotel", "units": 3, "by": "R. Viewer"} | changes
    return give_answer(store, Limits(), "EX-1", **given)


def test_an_answer_follows_its_line_through_a_resubmission_until_the_line_changes(store):
    stay = line(amount="780.00")
    submit(store, claim("EX-1", stay))
    answer(store, category="Lodging")
    for lines in ([line(), stay], [stay | {"amount": "790.00"}]):
        submit(store, claim("EX-1", *lines))
        drain(store)

    read_by = [[each["read_by"] for each in result["lines"]] for result in results(store)]
    assert read_by == [["columns", "person"], ["columns"]]
    assert [each.by for each in store.claims.answers("EX-1")] == ["R. Viewer"]
    assert [each.revision for each, _ in store.claims.published("EX-1")] == [1, 2]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"line": 9}, "no line 9"),
        ({"category": "yachts"}, "not a category"),
        ({"units": -1}, "units must be"),
        ({"by": " "}, "needs the name"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(store, changes, message):
    submit(store, claim())
    with pytest.raises(InvalidAnswerError, match=message):
        answer(store, **changes)
    assert store.claims.answers("EX-1") == []
