# Model-written. Facts only, in our own words: see README.md.
engagement_id: gsa-tts-ckan-rfq
currency: USD
unlisted: ask
receipt_threshold: null
schedule:
  - category: air-economy
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '4.2'}
  - category: air-premium
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '4.2'}
  - category: hotel
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '4.2'}
  - category: meals
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '4.2'}
  - category: ground-transport
    reimbursable: true
    cap: null
    advance_approval: true
    basis: {section: '4.2'}
reminders:
  - {basis: {section: 4.2 (federal travel rules apply)}}
  - {basis: {section: 4.2 (travel has its own ceiling)}}
