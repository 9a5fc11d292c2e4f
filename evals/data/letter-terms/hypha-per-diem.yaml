# Model-written. Facts only, in our own words: see README.md.
engagement_id: hypha-per-diem
currency: CAD
unlisted: ask
receipt_threshold: 0
schedule:
  - {category: meals, unit: day, reimbursable: true, cap: 100}
  - category: business-development-meals
    definition: 'hosting a prospect, partner or stakeholder to win business'
    unit: day
    reimbursable: true
    cap: 150
audit:
  daily-total: {}
