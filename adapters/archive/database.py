"""Connecting to the archive's database, and bringing its tables up to date."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Table,
    create_engine,
    event,
    exc,
    inspect,
    make_url,
    text,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from adapters.archive.records import ArchiveError, WrongArchiveError
from adapters.archive.tables import SCHEMA_REVISION, progress
from policy.errors import UsageError

_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}
_CONNECT_SECONDS = 5
_LOCK_SECONDS = 30
_STATEMENT_SECONDS = 120
# A host that has gone silent is given up after 30 seconds, whether or not data is on its way.
_PATIENCE = {
    "connect_timeout": _CONNECT_SECONDS,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
_MIGRATION_LOCK = 0x45585043
_ALEMBIC = threading.Lock()  # It keeps the running migration in module globals.
_OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError, OSError)


class Database:
    """Nothing is opened until it is first used, so a process can start while it is down."""

    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self._engine = _engine(self.url)
        self._upgrading = threading.Lock()
        self._is_upgraded = False

    def __str__(self) -> str:
        """Where it is, without any password."""
        url = self.url
        return str(self.file or f"{url.host or 'localhost'}:{url.port or 5432}/{url.database}")

    @property
    def file(self) -> Path | None:
        return Path(self.url.database or "") if self.url.drivername == "sqlite" else None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Raises `ArchiveError` in an outage."""
        try:
            self._upgrade_once()
            with self._engine.connect() as connection:
                yield connection
        except _OUTAGES as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise ArchiveError(f"the archive at {self} is not available: {cause}") from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which no other writer overlaps."""
        with self.reading() as connection, connection.begin():
            connection.execute(update(progress).values(position=progress.c.position))
            yield connection

    def empty_write_ahead_log(self) -> bool:
        """SQLite's holds pages as they were before a deletion. False if a reader is in the way."""
        if self.file is None:
            return True
        with self.reading() as connection:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def close(self) -> None:
        self._engine.dispose()

    def _upgrade_once(self) -> None:
        if self._is_upgraded:
            return
        if not self._upgrading.acquire(timeout=_LOCK_SECONDS):
            raise TimeoutError("it does not answer")
        try:
            if self.file and not self.file.exists():
                self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.file.touch(mode=0o600)
            with self._engine.begin() as connection:
                if _schema_revision(connection) != SCHEMA_REVISION:
                    _migrate(connection)
            self._is_upgraded = True
        finally:
            self._upgrading.release()


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, in place of any that have the same primary key."""
    if rows:
        insert = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
        replaced = {name: insert.excluded[name] for name in rows[0]}
        connection.execute(
            insert.on_conflict_do_update(index_elements=table.primary_key, set_=replaced), rows
        )


def _parse(stated: str) -> URL:
    try:
        url = make_url(stated)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (exc.ArgumentError, KeyError, ValueError):
        url = None  # The library's message could repeat the password.
    if url is None or url.database in (None, "", ":memory:"):
        raise UsageError(
            "EXPENSECHECK_DATABASE_URL is not a URL like sqlite:////path/archive.sqlite or "
            "postgresql://user:password@host/database"
        )
    if url.drivername == "sqlite":
        return url.set(database=str(Path(url.database or "").expanduser().absolute()))
    return url


def _engine(url: URL) -> Engine:
    # A stalled server holds at most the pool's connections; other callers are told at once.
    options = {"hide_parameters": True, "pool_timeout": _CONNECT_SECONDS, "max_overflow": 5}
    if url.drivername == "sqlite":
        engine = create_engine(url, connect_args={"timeout": _LOCK_SECONDS}, **options)
        event.listen(engine, "connect", _set_up_sqlite)
    else:
        patience = {name: value for name, value in _PATIENCE.items() if name not in url.query}
        engine = create_engine(url, connect_args=patience, pool_pre_ping=True, **options)
        event.listen(engine, "connect", _set_up_postgresql)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA synchronous = FULL")  # Redis forgets what has been committed here.
    connection.execute("PRAGMA secure_delete = ON")
    for attempt in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError:
            # Processes that open a new file together are not made to wait for this lock.
            if not attempt:
                raise
            time.sleep(0.05)
        else:
            return


def _set_up_postgresql(connection: Any, _: object) -> None:
    """A process that freezes in a transaction must not keep the others out for ever."""
    connection.execute(f"SET lock_timeout = '{_LOCK_SECONDS}s'")
    connection.execute(f"SET idle_in_transaction_session_timeout = '{_LOCK_SECONDS}s'")
    connection.execute(f"SET statement_timeout = '{_STATEMENT_SECONDS}s'")
    connection.commit()


def _schema_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision > SCHEMA_REVISION:
        raise WrongArchiveError("the archive was written by a later release: upgrade expensecheck")
    return revision


def _migrate(connection: Connection) -> None:
    """In one transaction, so a kill leaves the tables as they were, and under a lock."""
    from alembic import command, config

    is_sqlite = connection.dialect.name == "sqlite"
    lock = "BEGIN IMMEDIATE" if is_sqlite else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
    connection.exec_driver_sql(lock)
    if not is_sqlite:  # Rewriting a large table takes as long as it takes.
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
    options = config.Config(attributes={"connection": connection})
    options.set_main_option("script_location", "adapters.archive:migrations")
    with _ALEMBIC:
        command.upgrade(options, "head")
