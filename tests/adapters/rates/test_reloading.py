from concurrent.futures import ThreadPoolExecutor

import pytest
from structlog.testing import capture_logs

from adapters.formats import Limits
from adapters.rates.watched import SECONDS_BETWEEN_LOOKS
from policy.errors import UsageError
from tests.support.reference import CARD_HEADER, Clock, reference, written


class Folder:
    def __init__(self, path):
        self.path, self.clock = path, Clock()
        self.write("first.csv", "T1", "10")
        self.files = reference(statements=path, clock=self.clock)

    def write(self, name, transaction, amount):
        written(self.path / name, CARD_HEADER, f"{transaction},Ann Lee,2026-02-10,Inn,{amount},")

    def amounts(self, *, after=SECONDS_BETWEEN_LOOKS):
        self.clock.now += after
        found = map(self.files().statements.with_id, ["T1", "T2"])
        return [each.amount for each in found if each]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_changed_added_and_removed_files_are_seen_at_the_next_look(folder):
    folder.write("first.csv", "T1", "111")
    folder.write("second.csv", "T2", "20")
    assert folder.amounts(after=SECONDS_BETWEEN_LOOKS - 1) == [10]
    assert folder.amounts(after=1) == [111, 20]
    (folder.path / "first.csv").unlink()
    assert folder.amounts() == [20]


def test_a_bad_file_keeps_the_last_good_data_and_warns_once_with_no_name(folder):
    folder.write("ann-lee.csv", "T2", "Ann's")
    with capture_logs() as logs:
        assert folder.amounts() == folder.amounts() == [10]
    assert logs == [
        {
            "event": "reference.unreadable",
            "log_level": "warning",
            "setting": "EXPENSECHECK_CARD_STATEMENTS",
            "cause": "malformed",
        }
    ]
    folder.write("ann-lee.csv", "T2", "20")
    assert folder.amounts() == [10, 20]


def test_a_folder_that_goes_away_keeps_its_data_until_it_is_back(folder):
    away = folder.path.rename(f"{folder.path}-away")
    assert folder.amounts() == [10]
    away.rename(folder.path)
    folder.write("second.csv", "T2", "20")
    assert folder.amounts() == [10, 20]


def test_threads_share_one_reading_of_a_change(folder):
    before = folder.files().statements
    folder.write("second.csv", "T2", "20")
    folder.clock.now += SECONDS_BETWEEN_LOOKS
    with ThreadPoolExecutor(8) as pool:
        (after,) = set(pool.map(lambda _: folder.files().statements, range(32)))
    assert after.with_id("T2")
    assert before.with_id("T2") is None


def test_only_tables_in_a_folder_are_read(folder):
    for name in ("statement.pdf", ".partial.csv", "~$open.xlsx"):
        written(folder.path / name, "not a table")
    assert reference(statements=folder.path)().statements.with_id("T1")


def test_a_missing_or_oversized_file_is_refused_at_the_start(folder):
    with pytest.raises(UsageError, match=r"^EXPENSECHECK_GSA_RATES: .*none\.csv: No such file"):
        reference(gsa=folder.path / "none.csv")
    with pytest.raises(UsageError, match=r"first\.csv: .*EXPENSECHECK_MAX_FILE_BYTES is 10$"):
        reference(statements=folder.path, limits=Limits(max_file_bytes=10))
