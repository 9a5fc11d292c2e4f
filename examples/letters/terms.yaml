# The terms of engagement-letter.md and amendment-1.md, each with its clause. Everything here is invented.
engagement_id: ENG-91
client: Northgate Orchards
matter: MTR-91
start: 2026-01-15
end: 2026-12-31
terms_version: amendment-1
currency: USD
receipt_threshold: 50
approval_above: 1500
basis_of:
  period:
    document: engagement-letter.md
    section: section 1
    quote: The engagement runs from 15 January 2026 to 31 December 2026.
  matter:
    document: engagement-letter.md
    section: section 1
    quote: Please quote matter MTR-91 on every invoice.
  markup:
    document: engagement-letter.md
    section: 3(a)
    quote: We will reimburse the expenses described in section 4 at cost, with no markup or handling charge.
  unlisted:
    document: engagement-letter.md
    section: 3(a)
    quote: Anything else is part of your overhead, and is not to be billed to us.
  receipt:
    document: engagement-letter.md
    section: 3(b)
    quote: Please send a receipt for any expense of more than $50.
  approval:
    document: engagement-letter.md
    section: 3(c)
    quote: Any single expense of more than $1,500 needs our written approval in advance.
schedule:
  - category: air-economy
    reimbursable: true
    cap: null
    basis:
      document: engagement-letter.md
      section: 4(a)
      quote: Flights must be in economy class.
  - category: air-premium
    reimbursable: false
    basis:
      document: engagement-letter.md
      section: 4(a)
      quote: Flights must be in economy class.
  # The first row that holds wins, so the narrowest comes first.
  - category: hotel
    when: {city: [London, New York]}
    reimbursable: true
    cap: 360
    basis:
      document: engagement-letter.md
      section: 4(b)
      quote: In London and New York the limit is $360 a night.
  - category: hotel
    when: {from: 2026-04-01}
    reimbursable: true
    cap: 265
    basis:
      document: amendment-1.md
      section: paragraph 1
      quote: For nights from 1 April 2026, the hotel limit of $240 in section 4(b) is raised to $265 a night.
  - category: hotel
    reimbursable: true
    cap: 240
    basis:
      document: engagement-letter.md
      section: 4(b)
      quote: We will pay up to $240 a night for a hotel room.
  - category: meals
    reimbursable: true
    unit: person-day
    cap: 80
    basis:
      document: engagement-letter.md
      section: 4(c)
      quote: Meals while travelling are limited to $80 per person per day.
  - category: alcohol
    reimbursable: false
    basis:
      document: engagement-letter.md
      section: 4(c)
      quote: We do not pay for alcohol.
  - category: mileage
    reimbursable: true
    unit: mile
    cap: 0.725
    receipt_threshold: null
    basis:
      document: engagement-letter.md
      section: 4(d)
      quote: Use of your own car is reimbursed at 72.5 cents a mile, for which no receipt is needed.
  - category: ground-transport
    reimbursable: true
    cap: null
    basis:
      document: engagement-letter.md
      section: 4(e)
      quote: Taxis, trains, parking and other ground transport are reimbursed at cost.
reminders:
  - category: air-economy
    basis:
      document: engagement-letter.md
      section: 4(a)
      quote: Please book at least 14 days ahead where you can.
