# Model-written. Facts only, in our own words: see README.md.
engagement_id: aduro-consulting
currency: EUR
unlisted: reimbursable
receipt_threshold: 0
approval_above: 5000
basis_of:
  receipt: {section: '2', page: 1}
  approval: {section: '2', page: 1}
audit:
  ceiling: {limits: [{amount: 20000, per: engagement, unless_approved: true, basis: {section: '2', page: 1}}]}
reminders:
  - {basis: {section: 2 (costs cleared beforehand), page: 1}}
