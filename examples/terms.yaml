# Two engagements, as their letters' expense schedules state them. Everything here is invented.
- engagement_id: ENG-77
  client: Harbor & Pine Retail
  matter: MTR-77
  start: 2026-01-01
  end: 2026-08-31
  terms_version: T-2026-1
  currency: USD
  receipt_threshold: 25.00
  schedule:
    - {category: air-economy, reimbursable: true, unit: journey, cap: 600.00}
    - {category: air-premium, reimbursable: true, unit: journey, cap: 2000.00, advance_approval: true}
    - {category: hotel, reimbursable: true, unit: night, cap: 280.00}
    - {category: meals, reimbursable: true, unit: person-day, cap: 75.00}
    - {category: client-entertainment, reimbursable: true, unit: person, cap: 120.00, advance_approval: true}
    - {category: ground-transport, reimbursable: true, unit: journey, cap: 90.00}
    - {category: courier-print, reimbursable: true, unit: item, cap: 50.00}
    - {category: staff-entertainment, reimbursable: false}
    - {category: admin-recovery, reimbursable: false}
  firm_policy:
    - {category: hotel, cap: 280.00}
  # The expense system's own codes. Common names such as "Taxi" need no entry.
  category_map:
    "6410": hotel

- engagement_id: ENG-82
  client: Calder Water
  matter: MTR-82
  start: 2026-02-01
  end: 2026-06-30
  terms_version: CW-4
  currency: GBP
  receipt_threshold: 20.00
  schedule:
    - {category: hotel, reimbursable: true, unit: night, cap: 150.00}
    - {category: meals, reimbursable: true, unit: person-day, cap: 45.00}
    - {category: ground-transport, reimbursable: true, unit: journey, cap: 140.00}
  firm_policy:
    - {category: hotel, cap: 180.00}
