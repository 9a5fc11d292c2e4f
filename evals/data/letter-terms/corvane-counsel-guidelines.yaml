# Model-written from the documents that each basis names.
engagement_id: CFC-OC-2026-0147
matter: 40218-0031
start: '2026-01-12'
end: '2026-12-31'
currency: USD
client: Corvane Foods Corporation
unlisted: ask
receipt_threshold: null
approval_above: 1250
basis_of:
  approval:
    document: retention-and-billing-guidelines.pdf
    section: '4.3'
    page: 3
    quote: Any single disbursement above USD 1,250 requires the Managing Attorney's written approval before
      it is incurred.
  markup:
    document: retention-and-billing-guidelines.pdf
    section: '4.1'
    page: 3
    quote: Disbursements are passed through at the Firm's actual cost, with no markup or administrative
      fee.
schedule:
  - category: air-economy
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.2'
      page: 2
      quote: Coach class is required on every flight scheduled for less than six hours.
  - category: air-premium
    when:
      flight_hours_at_least: 6
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.2'
      page: 2
      quote: Business class may be booked on a flight of six hours or longer.
  - category: air-premium
    reimbursable: false
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.2'
      page: 2
      quote: Coach class is required on every flight scheduled for less than six hours.
  - category: mileage
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.3'
      page: 2
      quote: Use of a personal automobile is reimbursed at no more than the IRS standard business mileage
        rate
  - category: taxi
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.3'
      page: 2
      quote: Taxis and ride-hailing services to and from airports, courts and hotels are reimbursable
  - category: parking
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.3'
      page: 2
      quote: reimbursable, as are parking and tolls
  - category: tolls
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.3'
      page: 2
      quote: reimbursable, as are parking and tolls
  - category: hotel
    when:
      city: [New York, San Francisco, Boston]
      from: 2026-07-01
    reimbursable: true
    cap: 365
    basis:
      document: amendment-1.pdf
      section: '2'
      page: 1
      quote: For nights on or after July 1, 2026, the Tier 1 lodging ceiling is $365 per night.
  - category: hotel
    when:
      city: [New York, San Francisco, Boston]
    reimbursable: true
    cap: 325
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.4'
      page: 2
      quote: 'Tier 1: New York, San Francisco, Boston $325 per night'
  - category: hotel
    when:
      city: [Chicago, Denver, Seattle, Atlanta]
    reimbursable: true
    cap: 240
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.4'
      page: 2
      quote: 'Tier 2: Chicago, Denver, Seattle, Atlanta $240 per night'
  - category: hotel
    when:
      country: [US]
    reimbursable: true
    cap: 175
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.4'
      page: 2
      quote: 'Tier 3: all other U.S. locations $175 per night'
  - category: breakfast
    unit: person
    reimbursable: true
    cap: 22
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.4'
      page: 2
      quote: Breakfast, any location $22 per person
  - category: lunch
    unit: person
    reimbursable: true
    cap: 30
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.4'
      page: 2
      quote: Lunch, any location $30 per person
  - category: dinner
    unit: person
    reimbursable: true
    cap: 60
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.4'
      page: 3
      quote: Dinner, any location $60 per person
  - category: filing-fees
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '4.1'
      page: 3
      quote: Court filing fees, transcripts and outside couriers are reimbursable
  - category: transcripts
    definition: a transcript of a deposition or hearing
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '4.1'
      page: 3
      quote: Court filing fees, transcripts and outside couriers are reimbursable
  - category: courier
    reimbursable: true
    cap: null
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '4.1'
      page: 3
      quote: Court filing fees, transcripts and outside couriers are reimbursable
  - category: photocopies
    unit: page
    reimbursable: true
    cap: 0.12
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '4.2'
      page: 3
      quote: In-house photocopying is limited to 12 cents per page.
  - category: admin-recovery
    reimbursable: false
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '4.1'
      page: 3
      quote: Disbursements are passed through at the Firm's actual cost, with no markup or administrative
        fee.
  - category: research
    reimbursable: false
    basis:
      document: retention-and-billing-guidelines.pdf
      section: 8.3(a)
      page: 4
      quote: Westlaw, Lexis and other online legal research charges
  - category: overtime
    reimbursable: false
    basis:
      document: retention-and-billing-guidelines.pdf
      section: 8.3(b)
      page: 4
      quote: secretarial and word-processing overtime
  - category: alcohol
    reimbursable: false
    basis:
      document: retention-and-billing-guidelines.pdf
      section: 8.3(c)
      page: 4
      quote: alcoholic beverages
  - category: office-supplies
    reimbursable: false
    basis:
      document: retention-and-billing-guidelines.pdf
      section: 8.3(d)
      page: 4
      quote: office supplies, including binders and tabs
  - category: lounge-passes
    definition: airline lounge passes
    reimbursable: false
    basis:
      document: retention-and-billing-guidelines.pdf
      section: 8.3(e)
      page: 4
      quote: airline lounge passes
audit:
  claim-age:
    days: 90
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '8.2'
      page: 4
      quote: A disbursement submitted more than 90 days after the date it was incurred will be rejected.
reminders:
  - basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.1'
      page: 2
      quote: The Firm shall not travel where a video conference would serve equally well.
  - category: mileage
    basis:
      document: retention-and-billing-guidelines.pdf
      section: '3.3'
      page: 2
      quote: Use of a personal automobile is reimbursed at no more than the IRS standard business mileage
        rate
