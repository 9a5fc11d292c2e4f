# Model-written. Facts only, in our own words: see README.md.
engagement_id: hoku-stone-webster-exhibit-d
currency: USD
unlisted: reimbursable
receipt_threshold: null
approval_above: 0
schedule:
  - {category: mileage, unit: mile, reimbursable: true, cap: 0.485, approval_above: null}
  - {category: postage, reimbursable: true, cap: null, advance_approval: true}
  - {category: courier, reimbursable: true, cap: null, advance_approval: true}
  - {category: courier-print, reimbursable: true, cap: null, approval_above: null}
  - {category: air-economy, reimbursable: true, cap: null, advance_approval: true}
  - {category: air-premium, when: {country: [US]}, reimbursable: false}
  - {category: air-premium, reimbursable: true, cap: null, advance_approval: true}
  - {category: hotel, reimbursable: true, cap: null, advance_approval: true}
  - {category: meals, reimbursable: true, cap: null, advance_approval: true}
  - {category: ground-transport, reimbursable: true, cap: null, advance_approval: true}
  - {category: experts, reimbursable: true, cap: null, advance_approval: true}
reminders:
  - {category: car-hire, basis: {section: no larger than compact}}
  - {category: air-premium, basis: {section: 'abroad, business but not first'}}
  - {category: hotel, basis: {section: cheapest single}}
  - {category: meals, basis: {section: 'modest, or the IRS allowance'}}
  - {category: mileage, basis: {section: follows the IRS figure}}
  - {category: experts, basis: {section: 'markup allowed, figure withheld'}}
