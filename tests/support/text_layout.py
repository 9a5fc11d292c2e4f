"""Write a claim in the text layout, so that tests can compare the two formats."""

from decimal import Decimal


def as_text(claim, *, aligned=True):
    terms = claim["engagement"]
    schedule = [("Category", "Reimbursable", "Unit", "Cap per unit", "Advance approval")]
    schedule += map(_schedule_row, terms["schedule"])
    titles = "# Date Category Matter Units Amount Surcharge Receipt Approval Description"
    lines = [titles.split(), *(_line_row(*each) for each in enumerate(claim["lines"], start=1))]
    total = sum(Decimal(line["amount"]) for line in claim["lines"])
    firm_policy = [
        f"  {row['category'].capitalize()}  the firm's own cap is {_money(row['cap'])} a unit"
        for row in terms["firm_policy"]
    ]
    return "\n".join(
        [
            "EXPENSE CLAIM - CLIENT EXPENSE POLICY CHECK",
            "CLAIM HEADER",
            f"  Claim       {claim['claim_id']}",
            f"  Client      {claim['client']}",
            f"  Engagement  {claim['engagement_id']}",
            f"  Claimant    {claim['claimant']}",
            f"  Submitted   {claim['submitted']}",
            "ENGAGEMENT AND MATTER RECORD (as held by the firm)",
            f"  Engagement period      {terms['start']} to {terms['end']}",
            f"  Matter for this claim  {terms['matter']}",
            f"  Receipt threshold      Clause 7: above {_money(terms['receipt_threshold'])}",
            f"CLIENT EXPENSE TERMS (Schedule E, terms version {terms['terms_version']})",
            *_table(schedule, aligned),
            "FIRM POLICY EXTRACT (for comparison)",
            *firm_policy,
            "EXPENSE LINES",
            *_table(lines, aligned),
            f"   TOTAL THIS CLAIM  {_money(total)}",
            "CLAIM NOTES",
            f"  {claim.get('notes', '')}",
            "END OF CLAIM\n",
        ]
    )


def _schedule_row(row):
    if not row["reimbursable"]:
        return (row["category"].capitalize(), "no", "-", "-", "-")
    unit = "per " + row["unit"].replace("-", " per ")
    cap = "-" if row["cap"] is None else _money(row["cap"])
    return (row["category"].capitalize(), "yes", unit, cap, _yes_no(row["advance_approval"]))


def _line_row(number, line):
    return (
        *(str(number), line["date"], line["category"].capitalize(), line["matter"]),
        *(str(line["units"]), _money(line["amount"]), line["surcharge"] or "none"),
        *(_yes_no(line["receipt"]), line["approval"] or "none", line["description"]),
    )


def _table(rows, aligned):
    widths = [max(map(len, column)) if aligned else 0 for column in zip(*rows, strict=True)]
    return ["   " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _money(amount):
    amount = Decimal(amount)
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


def _yes_no(value):
    return "yes" if value else "no"
