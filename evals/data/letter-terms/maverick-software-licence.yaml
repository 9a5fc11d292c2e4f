# Model-written. Facts only, in our own words: see README.md.
engagement_id: maverick-software-licence
currency: USD
unlisted: ask
receipt_threshold: null
schedule:
  - {category: air-economy, reimbursable: true, cap: null, markup_up_to: 0.25}
  - {category: air-premium, reimbursable: true, cap: null, markup_up_to: 0.25}
  - {category: hotel, reimbursable: true, cap: null, markup_up_to: 0.25}
  - {category: meals, reimbursable: true, cap: null, markup_up_to: 0.25}
  - {category: ground-transport, reimbursable: true, cap: null, markup_up_to: 0.25}
