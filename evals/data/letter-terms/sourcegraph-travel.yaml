# Model-written. Facts only, in our own words: see README.md.
engagement_id: sourcegraph-travel
currency: USD
unlisted: ask
receipt_threshold: 25
schedule:
  - {category: air-economy, reimbursable: true, cap: null}
  - {category: air-premium, reimbursable: true, cap: null, advance_approval: true}
  - {category: hotel, reimbursable: true, cap: 300}
  - {category: meals, unit: day, reimbursable: true, cap: 80}
  - {category: mileage, when: {until: 2022-12-31}, unit: mile, reimbursable: true, cap: 0.62}
  - {category: ground-transport, reimbursable: true, cap: null}
  - category: traveler-programs
    definition: 'membership of an airport fast-track scheme (Global Entry, Clear, TSA PreCheck)'
    reimbursable: false
  - category: professional-development
    definition: 'a course, conference or other career training'
    reimbursable: true
    cap: null
    approval_above: 1000
  - category: dependent-care
    definition: childcare or care of another dependent during a trip
    unit: day
    reimbursable: true
    cap: 50
    advance_approval: true
  - {category: staff-entertainment, reimbursable: true, cap: null, approval_above: 1500}
audit:
  daily-total: {}
  ceiling: {limits: [{amount: 250, per: claim, category: dependent-care}]}
reminders:
  - {basis: {section: some kinds of trip need sign-off}}
  - {category: air-economy, basis: {section: book 30 days ahead}}
  - {category: professional-development, basis: {section: 1000 a head each financial year}}
  - {category: hotel, basis: {section: over the cap needs sign-off}}
  - {category: mileage, basis: {section: 'IRS figure, stated for 2022 only'}}
