"""Import paths that were released and have since moved. Every one of them keeps working.

A program that imports an old path gets the object at the new one. The project's own code uses only
the new paths: mypy does not see these.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

MOVED = {
    "adapters.readers.embedded.instructions": "policy.claims.orders",
    "adapters.receipts.geometry": "adapters.documents.decoding.geometry",
    "adapters.receipts.media": "adapters.documents.decoding.media",
    "adapters.receipts.ocr": "adapters.documents.decoding.ocr",
    "adapters.receipts.pages": "adapters.documents.decoding.pages",
    "adapters.receipts.pdf": "adapters.documents.decoding.pdf",
    "adapters.receipts.picture": "adapters.documents.decoding.picture",
    "adapters.receipts.rows": "adapters.documents.decoding.rows",
    "adapters.store": "adapters.ledger",
    "adapters.store.address": "adapters.redis.address",
    "adapters.store.server": "adapters.redis.server",
    "adapters.store.archive": "adapters.ledger.history",
    "monitoring.bands.measure:Sample": "monitoring.bands.measure:RunSample",
    "policy.answer": "policy.review.answer",
    "policy.audit": "policy.audit.run",
    "policy.audit:Sources": "policy.audit.subject:Sources",
    "policy.audit:Spend": "policy.audit.subject:Spend",
    "policy.case": "policy.rules.case",
    "policy.categories": "policy.terms.categories",
    "policy.categories:folded": "policy.text:folded",
    "policy.claim": "policy.claims.claim",
    "policy.concerns": "policy.review.concerns",
    "policy.history": "policy.audit.history",
    "policy.history:Archive": "policy.audit.history:HistoryIndex",
    "policy.history:Filed": "policy.audit.history:HistoryLine",
    "policy.history:LocalArchive": "policy.audit.history:LocalHistoryIndex",
    "policy.history:Turn": "policy.audit.history:SubmissionOrder",
    "policy.particulars": "policy.claims.details",
    "policy.reading": "policy.claims.reading",
    "policy.receipt": "policy.claims.receipt",
    "policy.reference": "policy.rules.reference",
    "policy.registry": "policy.rules.given_terms",
    "policy.result": "policy.results.result",
    "policy.rules": "policy.rules.rulebook",
    "policy.sampling": "policy.review.sampling",
    "policy.terms": "policy.terms.engagement",
    "policy.trust": "policy.rules.trust",
    "policy.wording": "policy.results.wording",
    "tasks.batch": "tasks.checking.batch",
    "tasks.check_claim": "tasks.checking.check_claim",
    "tasks.history": "tasks.checking.history",
    "tasks.intake": "tasks.submit.intake",
    "tasks.operations:InvalidAnswerError": "tasks.review.answer:InvalidAnswerError",
    "tasks.operations:Registration": "tasks.terms:Registration",
    "tasks.operations:UnknownClaimError": "tasks.status:UnknownClaimError",
    "tasks.operations:WrongStateError": "tasks.replay:WrongStateError",
    "tasks.operations:answer": "tasks.review.answer:answer",
    "tasks.operations:discard": "tasks.replay:discard",
    "tasks.operations:look_up": "tasks.status:look_up",
    "tasks.operations:open_claim": "tasks.status:open_claim",
    "tasks.operations:register_terms": "tasks.terms:register_terms",
    "tasks.operations:replay": "tasks.replay:replay",
    "tasks.operations:replay_failed": "tasks.replay:replay_failed",
    "tasks.operations:submit": "tasks.submit.claims:submit",
    "tasks.operations:wait_for": "tasks.status:wait_for",
    "tasks.pipeline": "tasks.checking.pipeline",
    "tasks.pipeline:Past": "tasks.checking.pipeline:ClaimContext",
    "tasks.receipts": "tasks.checking.receipts",
    "tasks.runner": "tasks.checking.runner",
    "tasks.uploads": "tasks.submit.uploads",
}
"""Old to new: a module with all that it holds, or one `module:name`."""

_OLD_MODULES = {old.partition(":")[0] for old in MOVED}


def _new_module(old: str) -> str | None:
    """The modules of a package that has moved went with it."""
    if old in MOVED:
        return MOVED[old]
    package, _, name = old.rpartition(".")
    if package and (moved := _new_module(package)):
        folders = getattr(import_module(moved), "__path__", ())
        return f"{moved}.{name}" if PathFinder.find_spec(name, folders) else None
    return None


def _old_name(module: ModuleType, name: str) -> object:
    old = module.__name__
    if new := MOVED.get(f"{old}:{name}"):
        home, _, name = new.partition(":")
        return getattr(import_module(home), name)
    is_submodule = PathFinder.find_spec(name, vars(module).get("__path__", ()))
    if not name.startswith("__") and not is_submodule and (moved := _new_module(old)):
        return getattr(import_module(moved), name)
    raise AttributeError(f"module {old!r} has no attribute {name!r}")


class _OldNames(Loader):
    """Loads the module that is at a path today, if there is one, and adds the names that left."""

    def __init__(self, present: Loader | None) -> None:
        self._present = present

    def exec_module(self, module: ModuleType) -> None:
        if self._present and module.__spec__:
            module.__spec__.loader = module.__loader__ = self._present
            self._present.exec_module(module)
        vars(module)["__getattr__"] = partial(_old_name, module)


class _OldPaths(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not any(f"{fullname}.".startswith(f"{old}.") for old in _OLD_MODULES):
            return None
        present = PathFinder.find_spec(fullname, path)
        # A folder that holds only a stale __pycache__ is found too, with no loader.
        if present and present.loader:
            if fullname in _OLD_MODULES:
                present.loader = _OldNames(present.loader)
            return present
        if fullname in _OLD_MODULES or _new_module(fullname):
            return ModuleSpec(fullname, _OldNames(None), is_package=True)
        return None


sys.meta_path.insert(0, _OldPaths())
