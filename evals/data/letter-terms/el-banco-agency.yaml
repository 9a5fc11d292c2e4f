# Model-written. Facts only, in our own words: see README.md.
engagement_id: el-banco-agency
currency: USD
unlisted: reimbursable
receipt_threshold: 0
basis_of:
  receipt: {page: 2}
  unlisted: {page: 8}
audit:
  ceiling: {limits: [{amount: 5000, per: engagement, unless_approved: true, basis: {page: 8}}]}
