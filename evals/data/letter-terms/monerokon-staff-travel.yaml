# Model-written. Facts only, in our own words: see README.md.
engagement_id: monerokon-staff-travel
currency: EUR
unlisted: ask
receipt_from: 150
basis_of:
  receipt: {section: '4'}
schedule:
  - category: air-economy
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '3'}
    basis_of: {approval: {section: '4'}}
  - {category: air-premium, reimbursable: false, basis: {section: '3'}}
  - {category: rail, reimbursable: true, cap: null, basis: {section: '3'}}
  - {category: rail-first-class, reimbursable: false, basis: {section: '3'}}
  - {category: ground-transport, reimbursable: true, cap: null, basis: {section: '3'}}
  - category: hotel
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '3'}
    basis_of: {approval: {section: '4'}}
  - {category: meals, unit: day, reimbursable: true, cap: 30, basis: {section: '3'}}
  - category: additional-luggage
    definition: 'extra luggage, past one cabin bag and one hold bag'
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '3'}
audit:
  claim-age: {days: 14, from: trip-end, basis: {section: '4'}}
reminders:
  - {category: hotel, basis: {section: 3 (nights up to event days plus 2)}}
  - {basis: {section: '3 (modest, needed costs only)'}}
