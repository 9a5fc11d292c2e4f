# Model-written. Facts only, in our own words: see README.md.
engagement_id: uc-davis-workshop
currency: USD
unlisted: ask
receipt_threshold: 0
schedule:
  - {category: hotel, reimbursable: true, cap: 275}
  - {category: alcohol, reimbursable: false}
  - {category: meals, when: {trip_days_over: 1}, unit: day, reimbursable: true, cap: 62}
  - {category: meals, reimbursable: false}
  - {category: air-economy, reimbursable: true, cap: null}
  - {category: air-premium, reimbursable: false}
  - {category: mileage, reimbursable: true, cap: null, receipt_threshold: null}
  - {category: ground-transport, reimbursable: true, cap: null}
  - category: catered-breakfast
    definition: a catered breakfast
    unit: person
    reimbursable: true
    cap: 27
  - category: catered-lunch
    definition: a catered lunch
    unit: person
    reimbursable: true
    cap: 47
  - category: catered-dinner
    definition: a catered dinner
    unit: person
    reimbursable: true
    cap: 81
  - category: catered-refreshments
    definition: catered refreshments
    unit: person
    reimbursable: true
    cap: 19
audit:
  daily-total: {}
  claim-age: {days: 45, from: trip-end}
reminders:
  - {category: air-economy, basis: {section: own ticket only}}
  - {category: air-economy, basis: {section: a longer stay earns no dearer fare}}
  - {category: hotel, basis: {section: over the cap needs a justification}}
  - {category: parking, basis: {section: no receipt for a meter}}
