"""The migrations give the tables that the code expects, whoever runs them first."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from adapters.archive.database import Database
from adapters.archive.records import ArchiveError, WrongArchiveError
from adapters.archive.tables import SCHEMA_REVISION, metadata
from adapters.archive.writing import progress_of
from policy.errors import UsageError


def archive_id(url):
    with Database(url).reading() as archive:
        return progress_of(archive).archive_id


def test_the_migrations_end_at_the_tables_in_the_code(database_url):
    with Database(database_url).reading() as archive:
        # The full-text index is each database's own, and so is not among the tables in the code.
        options = {"compare_type": False, "include_name": lambda x, *_: "word_index" not in str(x)}
        context = MigrationContext.configure(archive, opts=options)

        assert context.get_current_revision() == SCHEMA_REVISION
        assert compare_metadata(context, metadata) == []


def test_several_that_start_together_make_one_archive(database_url):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(archive_id, [database_url] * 4))) == 1


def test_an_archive_of_a_later_release_is_refused(database_url):
    with Database(database_url).writing() as archive:
        archive.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(WrongArchiveError, match="upgrade"):
        archive_id(database_url)


@pytest.mark.parametrize("url", ["secret", "mysql://me:secret@localhost/db", "sqlite://"])
def test_a_wrong_url_is_refused_without_being_repeated(url):
    with pytest.raises(UsageError, match="DATABASE_URL") as raised:
        Database(url)

    assert "secret" not in str(raised.value)


def test_a_path_may_hold_any_character_and_only_its_owner_can_read_it(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/50%25%20%3F/a.sqlite")
    with database.reading():
        assert (tmp_path / "50% ?" / "a.sqlite").stat().st_mode & 0o077 == 0


@pytest.mark.heavy
def test_a_statement_that_stalls_is_an_outage(postgres, monkeypatch):
    monkeypatch.setattr("adapters.archive.database._STATEMENT_SECONDS", 1)
    database = Database(postgres.new_database())

    with pytest.raises(ArchiveError, match="statement timeout"), database.reading() as archive:
        archive.execute(text("SELECT pg_sleep(20)"))


@pytest.mark.heavy
def test_a_connection_is_probed_and_the_url_may_say_how_soon(postgres):
    with (
        Database(f"{postgres.new_database()}?keepalives_idle=7").reading() as archive,
        socket.socket(fileno=socket.dup(archive.connection.fileno())) as link,
    ):
        assert link.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 7
        assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == 30_000
