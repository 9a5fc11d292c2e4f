# Model-written. Facts only, in our own words: see README.md.
engagement_id: usaid-travel-clause
currency: USD
unlisted: ask
receipt_threshold: null
schedule:
  - {category: air-economy, reimbursable: true, cap: null, basis: {section: (b)}}
  - category: consultation-travel
    definition: a trip home for consultation
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: (d)}
  - category: special-travel
    definition: a special trip, or one to a third country
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: (e)}
  - category: recuperation-travel
    definition: a trip for rest or recuperation
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: (l)}
  - {category: hotel, reimbursable: true, cap: null}
  - {category: meals, reimbursable: true, cap: null}
  - {category: ground-transport, reimbursable: true, cap: null}
reminders:
  - {category: air-economy, basis: {section: consultation and special trips need written consent}}
  - {category: air-economy, basis: {section: rest trips need the team head to agree}}
  - {category: air-economy, basis: {section: priced by the shortest way}}
  - {category: hotel, basis: {section: State Department allowances apply}}
  - {category: meals, basis: {section: State Department allowances apply}}
  - {category: mileage, basis: {section: federal mileage figure applies}}
