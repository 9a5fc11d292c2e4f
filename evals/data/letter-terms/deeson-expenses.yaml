# Model-written. Facts only, in our own words: see README.md.
engagement_id: deeson-expenses
currency: GBP
unlisted: ask
receipt_threshold: 0
schedule:
  - {category: air-economy, reimbursable: true, cap: null, approval_above: 200}
  - {category: air-premium, reimbursable: false}
  - {category: rail, reimbursable: true, cap: null, approval_above: 200}
  - {category: rail-first-class, reimbursable: false}
  - {category: mileage, unit: mile, reimbursable: true, cap: 0.45}
  - category: motorcycle-mileage
    definition: mileage on a motorcycle
    unit: mile
    reimbursable: true
    cap: 0.24
  - category: bike-mileage
    definition: mileage on a bike or bicycle
    unit: mile
    reimbursable: true
    cap: 0.2
  - {category: ground-transport, reimbursable: true, cap: null, approval_above: 200}
  - {category: hotel, reimbursable: true, cap: null, approval_above: 200}
  - {category: alcohol, reimbursable: false}
  - {category: meals, reimbursable: true, cap: null}
  - {category: client-entertainment, reimbursable: true, cap: null}
  - {category: staff-entertainment, reimbursable: true, cap: null, approval_above: 100}
reminders:
  - {category: meals, basis: {section: none on the Canterbury-London route}}
  - {category: meals, basis: {section: 'overnight, early or late trips only'}}
  - {category: lunch, basis: {section: seldom claimable}}
  - {category: parking, basis: {section: seldom at the home station}}
  - {category: taxi, basis: {section: only if cheaper or needed}}
  - {category: mileage, basis: {section: cars 0.25 past 10000 miles}}
  - {category: staff-entertainment, basis: {section: only if a lead agrees}}
