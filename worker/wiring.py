"""The one place where settings become objects."""

import hashlib
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from adapters.documents import DocumentLimits
from adapters.formats import Limits
from adapters.ledger import ArchiveOptions, Store, Timing, connect
from adapters.ledger.receipts import StoredReceipts
from adapters.readers.base import Allowance, Reader
from adapters.readers.columns import ColumnsReader
from adapters.readers.hosted import HostedOptions
from adapters.readers.hosted.model import HostedModel, ProviderName, hosted_model
from adapters.readers.hosted.reader import HostedReader
from adapters.readers.local import LocalBudget, LocalReplyCache
from adapters.receipts import ReceiptLimits, read_receipt
from adapters.receipts.attaching import Attacher
from adapters.receipts.local import LocalReceipts
from adapters.redis.address import Address
from adapters.redis.server import LocalRedis
from policy.claims.receipt import Receipt
from policy.errors import ExpenseCheckError, UsageError
from policy.rules.reference import Reference
from tasks.checking.pipeline import Pipeline
from tasks.checking.receipts import ReadOnce
from worker.settings import PREFIX, ReaderName, Settings

if TYPE_CHECKING:
    from adapters.letters.encoder import Encoder
    from policy.letters.clauses import Extractor
    from policy.letters.replies import Answerer


def limits(settings: Settings) -> Limits:
    return Limits(**_matching(settings, Limits))


def receipt_limits(settings: Settings) -> ReceiptLimits:
    return ReceiptLimits(**_matching(settings, ReceiptLimits))


def attacher(settings: Settings, receipts: LocalReceipts | StoredReceipts) -> Attacher:
    return Attacher(limits(settings), receipt_limits(settings), receipts.keep)


def local_receipts(settings: Settings) -> LocalReceipts:
    return LocalReceipts(_receipt_reader(settings), receipt_limits(settings))


def allowance(settings: Settings) -> Allowance:
    return Allowance(settings.max_calls_per_day, settings.max_cost_per_day)


def redis_url(settings: Settings) -> str:
    if settings.redis_url:
        return settings.redis_url.get_secret_value()
    if url := LocalRedis.saved_url(settings.data_dir / "redis"):
        return url
    raise ExpenseCheckError(
        "there is no Redis to talk to: run `expensecheck up`, or set EXPENSECHECK_REDIS_URL"
    )


def database_url(settings: Settings) -> str | None:
    """Only beside our own Redis is the data folder known to last, and to be the only one."""
    if settings.database_url:
        return settings.database_url.get_secret_value()
    own = settings.data_dir.absolute() / "archive" / "archive.sqlite"
    return None if settings.redis_url else f"sqlite:///{quote(str(own))}"


def files_url(settings: Settings) -> str | None:
    if settings.files_url:
        return settings.files_url.get_secret_value()
    return None if settings.redis_url else str(settings.data_dir.absolute() / "files")


def _archive_options(settings: Settings) -> ArchiveOptions:
    address = Address.parse(redis_url(settings))
    place = hashlib.sha256(f"{address}/{address.db}".encode())
    options = ArchiveOptions(
        url=database_url(settings),
        files_url=files_url(settings),
        copy_path=settings.data_dir / "copies" / f"{place.hexdigest()[:16]}.sqlite",
        hot_seconds=settings.hot_hours * 3600,
        trims_streams="hot_hours" in settings.model_fields_set,
    )
    if "retention_days" in settings.model_fields_set:
        return replace(options, retention_seconds=settings.retention_days * 86_400)
    return options


def open_store(settings: Settings) -> Store:
    timing = Timing(
        settings.lease_seconds, settings.probe_seconds, settings.retention_days * 86_400
    )
    store = Store(connect(redis_url(settings), connections=64), timing, _archive_options(settings))
    store.prepare()
    return store


def build_pipeline(
    settings: Settings, store: Store | None = None, *, save_replies: bool = True
) -> Pipeline:
    """Without a store, the budget and the saved replies last as long as the process."""
    reader = build_reader(settings, store, save_replies=save_replies)
    pipeline = Pipeline(reader, limits(settings), settings.inline_terms, reference(settings))
    if store is None:
        return pipeline
    read_once = ReadOnce(store.receipts, _receipt_reader(settings))
    return replace(pipeline, read_receipt=read_once, guidelines=store.terms.get)


def _receipt_reader(settings: Settings) -> Callable[[bytes], Receipt]:
    return partial(read_receipt, limits=receipt_limits(settings))


def reference(settings: Settings) -> Callable[[], Reference]:
    paths = (settings.ecb_rates, settings.gsa_rates, settings.card_statements, settings.rate_tables)
    if not any(paths):
        return Reference
    from adapters.rates import ReferenceFiles

    return ReferenceFiles(*paths, limits=limits(settings))


def build_reader(
    settings: Settings, store: Store | None = None, *, save_replies: bool = True
) -> Reader:
    if settings.reader is ReaderName.COLUMNS:
        return ColumnsReader()
    if settings.reader is ReaderName.EMBEDDED:
        return _embedded_reader(settings, is_for_service=store is not None)
    hosted = HostedReader(build_hosted_model(settings, store, save_replies=save_replies))
    if not settings.cascade:
        return hosted
    from adapters.readers.cascade import CascadeReader

    return CascadeReader(_embedded_reader(settings, is_for_service=store is not None), hosted)


def _embedded_reader(settings: Settings, *, is_for_service: bool) -> Reader:
    from adapters.readers.embedded import EmbeddedReader  # Only this reader needs numpy.

    try:
        reader = EmbeddedReader(settings.weights and settings.weights.expanduser())
    except UsageError as error:
        raise UsageError(f"{PREFIX}WEIGHTS: {error}") from error
    if is_for_service:
        reader.warm_up()
    return reader


def build_hosted_model(
    settings: Settings, store: Store | None = None, *, save_replies: bool = True
) -> HostedModel:
    provider: ProviderName = "openai" if settings.reader is ReaderName.OPENAI else "anthropic"
    key = settings.api_key.get_secret_value() if settings.api_key else None
    return hosted_model(
        provider,
        replace(HostedOptions(**_matching(settings, HostedOptions)), api_key=key),
        store.budget(allowance(settings)) if store else LocalBudget(allowance(settings)),
        store.replies if store and save_replies else LocalReplyCache(),
    )


def document_limits(settings: Settings) -> DocumentLimits:
    return DocumentLimits(
        max_bytes=settings.max_document_bytes, max_pages=settings.max_document_pages
    )


def build_encoder(settings: Settings) -> "Encoder | None":
    from adapters.letters.encoder import load_encoder

    try:
        return load_encoder(settings.encoder and settings.encoder.expanduser())
    except OSError as error:
        raise UsageError(f"{PREFIX}ENCODER: {settings.encoder} holds no encoder: {error}") from None


def build_extractor(settings: Settings, store: Store | None = None) -> "Extractor":
    from adapters.letters.hosted.extractor import HostedExtractor
    from adapters.letters.keyless.extractor import KeylessExtractor
    from adapters.letters.keyless.finder import ClauseFinder

    if not settings.is_hosted:
        return KeylessExtractor(build_encoder(settings))
    model = build_hosted_model(settings, store)
    return HostedExtractor(model, ClauseFinder(build_encoder(settings)).sure_of)


def build_answerer(settings: Settings, store: Store | None = None) -> "Answerer | None":
    from adapters.letters.hosted.answerer import HostedAnswerer

    return HostedAnswerer(build_hosted_model(settings, store)) if settings.is_hosted else None


def extractor_warnings(settings: Settings) -> tuple[str, ...]:
    if build_encoder(settings):
        return ()
    return (
        "The sentence encoder could not be fetched, so clauses were found by their words alone "
        f"and more may be missed. {PREFIX}ENCODER names a folder that holds it.",
    )


def _matching(
    settings: Settings, options: type[Limits | ReceiptLimits | HostedOptions]
) -> dict[str, Any]:
    return {field.name: getattr(settings, field.name) for field in fields(options)}
