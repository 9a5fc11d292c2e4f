# Model-written. Facts only, in our own words: see README.md.
engagement_id: owasp-travel
currency: USD
unlisted: ask
receipt_threshold: 0
schedule:
  - {category: air-economy, reimbursable: true, cap: null, advance_approval: true}
  - category: air-premium
    when: {flight_hours_over: 6}
    reimbursable: true
    cap: null
    advance_approval: true
  - {category: air-premium, reimbursable: false}
  - {category: rail-first-class, reimbursable: true, cap: null, advance_approval: true}
  - category: private-aircraft
    definition: a flight by helicopter or by a chartered or private plane
    reimbursable: false
  - {category: ground-transport, reimbursable: true, cap: null, advance_approval: true}
  - category: hotel
    when: {distance_at_least: 50}
    reimbursable: true
    cap: null
    advance_approval: true
  - {category: hotel, reimbursable: false}
  - {category: meals, unit: day, reimbursable: true, cap: 75, advance_approval: true}
  - {category: laundry, when: {trip_days_over: 5}, reimbursable: true, cap: null}
  - {category: laundry, reimbursable: false}
  - {category: gifts, reimbursable: true, cap: null, approval_above: 100}
  - {category: client-entertainment, reimbursable: true, cap: null}
  - {category: bank-fees, definition: what the claimant's bank charges, reimbursable: false}
  - {category: interest, definition: interest or a fee on a credit card, reimbursable: false}
audit:
  claim-age: {days: 30, from: trip-end}
reminders:
  - {category: air-premium, basis: {section: 'premium economy, between countries only'}}
  - {category: air-premium, basis: {section: the director may allow an upgrade}}
  - {category: air-premium, basis: {section: legroom if over 190 cm}}
  - {category: mileage, basis: {section: IRS figure or the local one}}
  - {category: hotel, basis: {section: one occupant only}}
  - {category: gifts, basis: {section: no cash or vouchers}}
