# Model-written from the documents that each basis names.
engagement_id: NPA-TA-26-041
matter: 7730-215
start: '2026-04-01'
end: '2027-03-31'
currency: CAD
client: Northmere Port Authority
unlisted: ask
receipt_threshold: null
basis_of:
  markup:
    document: task-authorization.pdf
    section: '3.2'
    page: 2
    quote: at cost, with no allowance for overhead or profit
schedule:
  - category: hotel
    when:
      city: [Toronto, Vancouver]
    reimbursable: true
    cap: 289
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 2
      quote: Accommodation, Toronto or Vancouver $289 a night
  - category: hotel
    when:
      country: [CA]
      from: 2026-10-01
    reimbursable: true
    cap: 215
    basis:
      document: amendment-001.pdf
      section: Item 1
      page: 1
      quote: 'INSERT: $215 a night, for nights on and after 2026-10-01'
  - category: hotel
    when:
      country: [CA]
    reimbursable: true
    cap: 185
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 2
      quote: Accommodation, elsewhere in Canada $185 a night
  - category: breakfast
    unit: person
    reimbursable: true
    cap: 24.5
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 2
      quote: Breakfast $24.50 a person
  - category: lunch
    unit: person
    reimbursable: true
    cap: 27.75
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 3
      quote: Lunch $27.75 a person
  - category: dinner
    unit: person
    reimbursable: true
    cap: 56.25
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 3
      quote: Dinner $56.25 a person
  - category: mileage
    unit: km
    reimbursable: true
    cap: 0.605
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 3
      quote: Private vehicle 60.5 cents a kilometre
  - category: ground-transport
    reimbursable: true
    cap: null
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 2
      quote: including ground transportation and parking, will be reimbursed at cost
  - category: air-economy
    reimbursable: true
    cap: null
    basis:
      document: task-authorization.pdf
      section: '3.3'
      page: 3
      quote: Air travel must be in economy class unless the continuous flying time exceeds nine hours.
  - category: air-premium
    when:
      flight_hours_over: 9
    reimbursable: true
    cap: null
    basis:
      document: task-authorization.pdf
      section: '3.3'
      page: 3
      quote: Air travel must be in economy class unless the continuous flying time exceeds nine hours.
  - category: air-premium
    reimbursable: false
    basis:
      document: task-authorization.pdf
      section: '3.3'
      page: 3
      quote: Air travel must be in economy class unless the continuous flying time exceeds nine hours.
  - category: charter
    definition: chartering any aircraft or boat
    reimbursable: true
    cap: null
    advance_approval: true
    basis:
      document: task-authorization.pdf
      section: '3.3'
      page: 3
      quote: Chartering any aircraft or boat requires the prior written authorization of the Project Authority
  - category: admin-recovery
    reimbursable: false
    basis:
      document: task-authorization.pdf
      section: '3.2'
      page: 2
      quote: at cost, with no allowance for overhead or profit
  - category: alcohol
    reimbursable: false
    basis:
      document: task-authorization.pdf
      section: '2.5'
      page: 2
      quote: alcohol
  - category: client-entertainment
    reimbursable: false
    basis:
      document: task-authorization.pdf
      section: '2.5'
      page: 2
      quote: hospitality extended to Authority staff
  - category: dues
    definition: professional licence or association dues
    reimbursable: false
    basis:
      document: task-authorization.pdf
      section: '2.5'
      page: 2
      quote: professional licence or association dues
  - category: companion-travel
    definition: travel of a spouse or companion
    reimbursable: false
    basis:
      document: task-authorization.pdf
      section: '2.5'
      page: 2
      quote: travel of a spouse or companion
audit:
  claim-age:
    days: 45
    basis:
      document: task-authorization.pdf
      section: '4.1'
      page: 3
      quote: Expense claims must reach the Authority within 45 calendar days of the date of the expense
reminders:
  - basis:
      document: task-authorization.pdf
      section: '3.4'
      page: 3
      quote: The Consultant must combine site visits wherever practical so as to keep trips to a minimum.
