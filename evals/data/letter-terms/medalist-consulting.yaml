# Model-written. Facts only, in our own words: see README.md.
engagement_id: medalist-consulting
currency: USD
unlisted: reimbursable
receipt_threshold: 0
approval_above: 0
basis_of:
  receipt: {page: 8}
  approval: {page: 1}
reminders:
  - {basis: {page: 8, section: only costs agreed beforehand}}
