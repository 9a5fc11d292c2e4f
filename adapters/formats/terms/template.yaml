# The expense terms of one engagement. Replace every value with what the client's letter says.
#
#   expensecheck check CLAIMS --terms THIS_FILE
#   expensecheck terms add THIS_FILE
#
# For another engagement, add a line with three dashes (---) and these keys again.

engagement_id: ENG-1       # Claims name their engagement by this.
client: Example Client
matter: MTR-1              # A line that is coded to another matter is queried. Optional.
# matters: [MTR-2, MTR-3]  # Further matters.
start: 2026-01-01          # Both end days are inside the period. Each is optional.
end: 2026-12-31
terms_version: "1"         # Shown in results. Change it when the letter changes.
currency: USD
receipt_threshold: 25.00   # A larger amount needs a receipt. null: none is ever needed.
# approval_above: 1000.00  # A larger amount needs an approval reference.
# caps_exclude_tax: true   # Compare a cap with the amount less its tax.
# unlisted: ask            # Have a person look at a category that is not listed.

# The client's expense schedule. A category that is not listed is not reimbursable.
# A cap is for one unit. Write `cap: null` where there is none.
schedule:
  # Of a category's rows, the first whose `when` holds is used, so the narrower come first.
  # `basis` is the client's own clause, which is shown with each query.
  # - {category: hotel, when: {city: [London, New York]}, reimbursable: true, cap: 350.00}
  # - {category: hotel, when: {from: 2026-07-01}, reimbursable: true, cap: 275.00, basis: {section: 7(b)}}
  # - {category: mileage, reimbursable: true, unit: mile, cap: 0.725, receipt_threshold: null}
  # - {category: courier, reimbursable: true, cap: null, markup_up_to: 0.05, approval_above: 200.00}
  # - {category: dinner, when: {grade: partner}, reimbursable: true, cap: {table: dinner-rates}}
  - {category: air-economy, reimbursable: true, unit: journey, cap: 600.00}
  - {category: air-premium, reimbursable: true, unit: journey, cap: null, advance_approval: true}
  - {category: hotel, reimbursable: true, unit: night, cap: 250.00}
  - {category: meals, reimbursable: true, unit: person-day, cap: 75.00}
  - {category: client-entertainment, reimbursable: true, unit: person, cap: 100.00}
  - {category: ground-transport, reimbursable: true, unit: journey, cap: 90.00}
  - {category: courier-print, reimbursable: true, unit: item, cap: 50.00}
  - {category: staff-entertainment, reimbursable: false}
  - {category: admin-recovery, reimbursable: false}
  # A category of your own needs a definition, for the reader of descriptions:
  # - {category: court-fees, reimbursable: true, cap: null, definition: fees paid to a court}

# What no program can check. It is shown beside the lines of its category.
# reminders:
#   - {category: air-economy, basis: {section: "6.1", quote: Book at least 14 days ahead}}

# Your firm's own caps. Where one differs from the client's, lines are reported as a conflict.
# firm_policy:
#   - {category: hotel, cap: 250.00}

# Your expense system's codes. Common names such as "Taxi" and "Lodging" need no entry.
# category_map:
#   "6410": hotel

# Audit checks give findings for a person, and never change a verdict. One that is named is on.
# audit:
#   duplicate: {}
#   claim-age: {days: 60}
#   split-purchase: {limit: 500.00}
#   attendees: {per_person: 50.00}
#   restricted-merchant: {merchants: [casino], mccs: [7995]}
