"""`terms draft`: from a client's documents to a terms file that a person confirms."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from policy.errors import UsageError
from policy.text import counted, listed
from worker.cli.options import AsJson, Reader
from worker.cli.output.terminal import note, print_json, say
from worker.settings import Settings, load_settings

if TYPE_CHECKING:
    from policy.letters.draft import DocumentKind, TermsDraft


def draft(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="PDF, DOCX, Markdown, HTML or text: one engagement's."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the YAML.")
    ] = Path("terms.yaml"),
    given: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A key of the terms, as in currency=USD."),
    ] = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="FILE=KIND",
            help="What a file is: letter, guidelines, amendment, policy or other.",
        ),
    ] = None,
    include: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Use this file though it has another reference number."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output if it exists.")
    ] = False,
    reader: Reader = None,
    as_json: AsJson = False,
) -> None:
    """Draft terms from a client's letter, guidelines and amendments. Needs no Redis."""
    from adapters.formats.terms.as_yaml import draft_as_yaml
    from monitoring.logs import configure_logging

    settings = load_settings(reader=reader)
    configure_logging("error")
    _require_writable(output, files, overwrite=overwrite)
    drafted = draft_files(files, settings, _pairs("--set", given), _kinds(kinds), include or ())
    if drafted.clauses:
        try:
            with output.open("w" if overwrite else "x", encoding="utf-8") as stream:
                stream.write(draft_as_yaml(drafted))
        except OSError as error:
            raise UsageError(f"{output} cannot be written: {error.strerror}") from None
    if as_json:
        print_json(drafted.report())
    for line in _outcome(drafted, output):
        (note if as_json else say)(line)
    if not drafted.clauses and any(each.kind is None for each in drafted.documents):
        raise typer.Exit(1)


def draft_files(
    files: Sequence[Path],
    settings: Settings,
    given: dict[str, str],
    kinds: "dict[str, DocumentKind] | None" = None,
    include: Sequence[Path] = (),
) -> "TermsDraft":
    from tasks.letters.draft import draft_terms
    from worker import wiring

    limits = wiring.document_limits(settings)
    drafted = draft_terms(
        [(path.name, document_bytes(path, limits.max_bytes)) for path in dict.fromkeys(files)],
        wiring.build_extractor(settings),
        given=given,
        limits=limits,
        kinds=kinds,
        include=[path.name for path in include],
    )
    warnings = (*wiring.extractor_warnings(settings), *drafted.warnings)
    return drafted.model_copy(update={"warnings": warnings})


def tally(drafted: "TermsDraft") -> str:
    statuses = Counter(clause.status for clause in drafted.clauses)
    used = listed(each.name for each in drafted.documents if each.used)
    return (
        f"{counted(len(drafted.clauses), 'clause')} in {used}: {statuses['drafted']} drafted, "
        f"{statuses['unsure']} unsure and {statuses['not-checkable']} kept as reminders"
    )


def document_bytes(path: Path, most_bytes: int) -> bytes:
    """Of a file past the limit, only enough to be refused."""
    try:
        with path.open("rb") as stream:
            return stream.read(most_bytes + 1)
    except OSError as error:
        raise UsageError(f"{path} cannot be opened: {error.strerror}") from None


def _require_writable(output: Path, files: Sequence[Path], *, overwrite: bool) -> None:
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"{output}: a draft is YAML, so end its name in .yaml")
    if output.resolve() in (path.resolve() for path in files):
        raise UsageError(f"{output} is one of the documents; give another --output")
    if output.exists() and not overwrite:
        raise UsageError(
            f"{output} exists and was left alone; give another --output, or --overwrite"
        )
    if not output.parent.is_dir():
        raise UsageError(f"{output} cannot be written: there is no folder {output.parent}")


def _pairs(option: str, given: Sequence[str] | None) -> dict[str, str]:
    pairs = {}
    for each in given or ():
        key, _, value = (part.strip() for part in each.partition("="))
        if not (key and value):
            raise UsageError(f"{option} {each}: give a name, then =, then its value")
        pairs[key] = value
    return pairs


def _kinds(given: Sequence[str] | None) -> "dict[str, DocumentKind]":
    from policy.letters.draft import DocumentKind

    known, kinds = {kind: kind for kind in get_args(DocumentKind)}, {}
    for file, kind in _pairs("--kind", given).items():
        if kind.lower() not in known:
            raise UsageError(f"--kind {file}={kind}: the kinds are {listed(known)}")
        kinds[Path(file).name] = known[kind.lower()]
    return kinds


def _outcome(drafted: "TermsDraft", output: Path) -> list[str]:
    from policy.letters.complete import REQUIRED_KEYS

    lines = [f"- {each}" for each in drafted.notes()]
    if any(each.kind is None and each.pages_read for each in drafted.documents):
        lines.append("To say what a document is, add --kind FILE=KIND.")
    if not drafted.clauses:
        return ["No expense terms were found, so no file was written.", *lines]
    if unset := [f"--set {key}=…" for key in REQUIRED_KEYS if key not in drafted.terms]:
        lines.append(f"Fill in what is required, or draft again with {' '.join(unset)}")
    confirm = f"Read it, then: expensecheck terms add {output} --confirmed-by NAME"
    return [f"Wrote {output} from {tally(drafted)}.", *lines, confirm]
