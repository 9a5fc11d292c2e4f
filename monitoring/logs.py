"""JSON logs on standard error. They carry claim ids, and never a key, a name or a description."""

import json
import logging
import sys
import traceback
from types import TracebackType

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

# At their lower levels these libraries log whole requests.
_QUIET_LIBRARIES = logging.WARNING

_ExcInfo = tuple[type[BaseException] | None, BaseException | None, TracebackType | None]


def configure_logging(level: str = "info") -> None:
    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        _trace_without_message,
    ]
    render = structlog.processors.JSONRenderer(json.dumps)
    structlog.configure(
        processors=[*common, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[structlog.stdlib.add_logger_name, *common],
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, render],
        )
    )
    handler.setLevel(max(_QUIET_LIBRARIES, logging.getLevelNamesMapping()[level.upper()]))
    logging.basicConfig(handlers=[handler], level=_QUIET_LIBRARIES, force=True)
    logging.captureWarnings(capture=True)


def _trace_without_message(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """An exception's message can quote the claim, so only its type and its frames are logged."""
    given = event.pop("exc_info", None)
    info: _ExcInfo = given if isinstance(given, tuple) else sys.exc_info()
    kind, _error, trace = info
    if given and kind:
        event["error"] = kind.__name__
        event["trace"] = [f"{f.filename}:{f.lineno} {f.name}" for f in traceback.extract_tb(trace)]
    return event
