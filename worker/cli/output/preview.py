"""What `submit --dry-run` shows of a file."""

from collections.abc import Iterator

from pydantic import TypeAdapter

from policy.text import counted
from tasks.submit.preview import FilePreview
from worker.cli.output.terminal import note, print_json, print_table


def print_preview(shown: FilePreview, *, as_json: bool) -> None:
    if as_json:
        print_json(TypeAdapter(FilePreview).dump_python(shown, mode="json"))
        return
    for table in shown.tables:
        print_table(("Field", f"Column of {table.sheet or shown.name}"), table.columns.items())
    if shown.first_lines:
        print_table(
            ("Date", "Category", "Amount", "Description"),
            ((str(x.date), x.category, str(x.amount), x.description) for x in shown.first_lines),
        )
    if shown.claims:
        print_table(("Claim", "Would be"), ((x.claim_id, x.outcome) for x in shown.claims))
    for text in _notes(shown):
        note(f"{shown.name}: {text}")


def _notes(shown: FilePreview) -> Iterator[str]:
    yield shown.fault or (
        f"{counted(shown.new_lines, 'new line')}, {shown.repeated_lines:,} repeated, "
        f"{shown.changed_lines:,} changed"
    )
    yield from shown.changes
    yield from (f"{each.claim_id}: {text}" for each in shown.claims for text in each.notes)
    for each in shown.refused:
        place = each.error.path.removeprefix(f"{shown.name}: ")
        yield f"{each.claim_id} would not be sent: {place}: {each.error.message}"
    if failing := shown.invalid_claims:
        yield f"{counted(failing, 'claim')} would fail for a missing or wrong value"
    if failing := shown.claims_without_terms:
        yield f"{counted(failing, 'claim')} would fail for naming no engagement; see --engagement"
    yield from (f"engagement {each} is not registered" for each in shown.unknown_engagements)
    for engagement, codes in shown.unknown_codes.items():
        yield f"codes that {engagement} does not know: {', '.join(codes)}"
    for remark in shown.remarks:
        yield f"{remark.place}: {remark.message}".removeprefix(f"{shown.name}: ")
