from adapters.readers.embedded import EmbeddedReader
from evals.scoring.finer import score
from evals.scoring.publishers import SEALED_PUBLISHERS


def test_the_sealed_publishers_never_change():
    assert sorted(SEALED_PUBLISHERS) == [
        "hack-club",
        "montana-copp",
        "san-diego-campaigns",
        "toronto-pcard",
        "winnipeg-council",
    ]


def test_only_sealed_lines_are_scored_and_by_the_publisher_s_category():
    rows = [
        {"source": source, "publisher_category": "POSTAGE", "description": description}
        for source in ("toronto-pcard", "birmingham-pcard")
        for description in ("Stamps", "Courier", "Invoice 12")
    ]

    assert score(EmbeddedReader(), rows) == {
        "a finer category": {"right": 1, "wrong": 1, "left coarse": 1}
    }
