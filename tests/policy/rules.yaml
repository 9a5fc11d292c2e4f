# Each case changes one allowed hotel night, or its terms (see tests/support/claims.py).
# `gives` is the verdict and the amount at issue. `also` and `unchecked` default to none.
- {name: an amount at the cap is allowed, line: {amount: "280.00"}, gives: ALLOWED 0.00}
- {name: a cent over the cap is at issue, line: {amount: "280.01"}, gives: OVER-CAP 0.01}
- {name: the cap is multiplied by the units, line: {amount: "840.00", units: 3}, gives: ALLOWED 0.00}
- {name: only the excess is at issue, line: {amount: "850.10", units: 3}, gives: OVER-CAP 10.10}
- {name: zero units make the cap zero, line: {units: 0}, gives: OVER-CAP 260.00}
- name: a null cap is no cap
  terms: {schedule: [{category: hotel, reimbursable: true, cap: null}]}
  line: {amount: "9000.00"}
  gives: ALLOWED 0.00
- name: a cap of zero is a cap
  terms: {schedule: [{category: hotel, reimbursable: true, cap: 0}], firm_policy: []}
  gives: OVER-CAP 260.00

- {name: the first day is inside, line: {date: "2026-01-01"}, gives: ALLOWED 0.00}
- {name: the last day is inside, line: {date: "2026-08-31"}, gives: ALLOWED 0.00}
- {name: the day before is outside, line: {date: "2025-12-31"}, gives: OUTSIDE-ENGAGEMENT 260.00}
- {name: the day after is outside, line: {date: "2026-09-01"}, gives: OUTSIDE-ENGAGEMENT 260.00}
- {name: another matter is outside, line: {matter: MTR-78}, gives: OUTSIDE-ENGAGEMENT 260.00}
- {name: case and accent encoding are not another matter, terms: {matter: "Caf\u00e9"}, line: {matter: "CAFE\u0301"}, gives: ALLOWED 0.00}
- {name: a blank matter is the engagement's, line: {matter: ""}, gives: ALLOWED 0.00}

- {name: a category marked no, line: {category: admin-recovery}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
- name: a category that is not listed
  terms: {schedule: [{category: meals, reimbursable: true, cap: "900"}]}
  gives: CATEGORY-NOT-REIMBURSABLE 260.00
- {name: a common name maps by default, line: {category: Lodging}, gives: ALLOWED 0.00}
- name: the terms' map wins over the default one
  terms: {category_map: {Lodging: meals}}
  line: {category: Lodging}
  gives: OVER-CAP 185.00
- {name: a numeric code is a code, terms: {category_map: {"6410": hotel}}, line: {category: 6410}, gives: ALLOWED 0.00}
- name: terms may add a category
  terms: {schedule: [{category: Court fees, reimbursable: true, unit: filing, cap: "250"}]}
  line: {category: court-fees}
  gives: OVER-CAP 10.00

- {name: any surcharge is a markup, line: {surcharge: booking-fee}, gives: MARKUP-NOT-BILLABLE 260.00}
- {name: the word none is no surcharge, line: {surcharge: None}, gives: ALLOWED 0.00}
- {name: a surcharge of zero is none, line: {surcharge: "0.00"}, gives: ALLOWED 0.00}

- {name: no receipt at the threshold, line: {amount: "25.00", receipt: false}, gives: ALLOWED 0.00}
- {name: no receipt a cent above it, line: {amount: "25.01", receipt: false}, gives: RECEIPT-REQUIRED 25.01}
- {name: a null receipt is none, line: {receipt: null}, gives: RECEIPT-REQUIRED 260.00}
- {name: a null threshold is no rule, terms: {receipt_threshold: null}, line: {receipt: false}, gives: ALLOWED 0.00}

- {name: approval is needed, line: {category: air-premium}, gives: APPROVAL-REQUIRED 260.00}
- {name: a reference meets it, line: {category: air-premium, approval: AP-1}, gives: ALLOWED 0.00}
- {name: n/a is no reference, line: {category: air-premium, approval: N/A}, gives: APPROVAL-REQUIRED 260.00}
- {name: pending is no reference, line: {category: air-premium, approval: Pending}, gives: APPROVAL-REQUIRED 260.00}

- {name: equal caps agree, terms: {firm_policy: [{category: hotel, cap: 280}]}, gives: ALLOWED 0.00}
- {name: a lower firm cap conflicts, terms: {firm_policy: [{category: hotel, cap: "279.99"}]}, gives: TERMS-CONFLICT 260.00}
- {name: a higher firm cap conflicts, terms: {firm_policy: [{category: hotel, cap: "280.01"}]}, gives: TERMS-CONFLICT 260.00}
- {name: a conflict stays in its category, terms: {firm_policy: [{category: meals, cap: 1}]}, gives: ALLOWED 0.00}
- name: a conflict comes first and lists nothing else
  terms: {firm_policy: [{category: hotel, cap: 1}]}
  line: {matter: MTR-78, receipt: false}
  gives: TERMS-CONFLICT 260.00

- name: later breaches are listed in order
  line: {category: air-premium, matter: MTR-78, surcharge: fee, amount: "2000.01", receipt: false}
  gives: OUTSIDE-ENGAGEMENT 2000.01
  also: [no-markup, per-unit-cap, receipt-threshold, advance-approval]
- name: the category comes before a markup
  line: {category: admin-recovery, surcharge: fee}
  gives: CATEGORY-NOT-REIMBURSABLE 260.00
  also: [no-markup]
- name: the cap comes before the receipt
  line: {amount: "300.00", receipt: false}
  gives: OVER-CAP 20.00
  also: [receipt-threshold]

- {name: a refund is allowed, line: {amount: "-9.00", category: admin-recovery}, gives: ALLOWED 0.00}
- {name: so is zero, line: {amount: "0.00", surcharge: fee}, gives: ALLOWED 0.00}

- name: an unknown receipt that could matter needs review
  not_supplied: [receipt]
  line: {receipt: null}
  gives: ALLOWED 0.00
  unchecked: [receipt-threshold]
  review: true
- name: unknown fields that could not matter need none
  not_supplied: [receipt, approval]
  line: {receipt: null, amount: "25.00"}
  gives: ALLOWED 0.00
  unchecked: [receipt-threshold, advance-approval]
- name: an unknown approval that could matter needs review
  not_supplied: [approval]
  line: {category: air-premium}
  gives: ALLOWED 0.00
  unchecked: [advance-approval]
  review: true
- name: an unknown surcharge or matter could always matter
  not_supplied: [surcharge, matter]
  line: {matter: null}
  gives: ALLOWED 0.00
  unchecked: [engagement-scope, no-markup]
  review: true
- name: the date is still checked when the matter is unknown
  not_supplied: [matter]
  line: {matter: null, date: "2026-09-01"}
  gives: OUTSIDE-ENGAGEMENT 260.00
