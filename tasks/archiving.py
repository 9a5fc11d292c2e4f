"""What a worker or a server does to keep the archive whole and current."""

import structlog

from adapters.archive.records import ArchiveError, WrongArchiveError
from adapters.ledger import Store

log = structlog.get_logger()


def refuse_wrong_archive(store: Store) -> None:
    """One that is only down is no reason not to start: claims are checked without it."""
    if not store.has_lasting_archive:
        return
    try:
        with store.archiver.as_it_stands():
            pass
    except WrongArchiveError:
        raise
    except ArchiveError as error:
        log.warning("archive.unavailable", cause=str(error))


def keep_lasting_archive(store: Store) -> None:
    """A worker keeps no copy: it has no use for one."""
    if store.has_lasting_archive:
        store.archiver.keep_up(is_short_of_room=store.room().is_short)
