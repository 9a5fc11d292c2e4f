# Model-written. Facts only, in our own words: see README.md.
engagement_id: cloc-outside-counsel-guidelines
currency: USD
unlisted: ask
receipt_threshold: 25
schedule:
  - {category: air-economy, reimbursable: true, cap: null}
  - {category: air-premium, reimbursable: false}
  - {category: hotel, reimbursable: true, cap: 250}
  - {category: meals, unit: person-day, reimbursable: true, cap: 60}
  - {category: car-hire, unit: day, reimbursable: true, cap: 50}
  - {category: courier, reimbursable: true, cap: null, advance_approval: true}
  - {category: postage, reimbursable: true, cap: null, advance_approval: true}
  - {category: photocopies, reimbursable: false}
  - {category: colour-copies, reimbursable: false}
  - {category: fax, reimbursable: false}
  - {category: telecoms, reimbursable: false}
  - {category: research, reimbursable: false}
  - {category: secretarial, reimbursable: false}
  - {category: overtime, reimbursable: false}
  - {category: admin-recovery, reimbursable: false}
  - {category: laundry, reimbursable: false}
  - category: personal-items
    definition: 'private extras in a hotel, like the mini-bar, films or calls home'
    reimbursable: false
  - {category: experts, reimbursable: true, cap: null, advance_approval: true}
  - category: translation
    definition: translating papers
    reimbursable: true
    cap: null
    advance_approval: true
  - category: scanning
    definition: scanning papers
    reimbursable: true
    cap: null
    advance_approval: true
audit:
  claim-age: {days: 31, from: month-end}
reminders:
  - {category: air-economy, basis: {section: book 14 days ahead}}
  - {category: hotel, basis: {section: prefer negotiated hotels}}
  - {category: ground-transport, basis: {section: limousine only at a taxi price}}
  - {category: ground-transport, basis: {section: local journeys are overhead}}
  - {basis: {section: bill within 4 months of closing}}
