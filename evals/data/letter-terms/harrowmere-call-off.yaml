# Model-written from the documents that each basis names.
engagement_id: HHG-CO-2026-063
matter: TQ/4471
start: '2026-04-06'
end: '2026-12-18'
currency: GBP
client: Harrowmere Housing Group
unlisted: ask
receipt_threshold: 0
basis_of:
  receipt:
    document: call-off-contract.docx
    section: '9'
    quote: Each Expense other than mileage shall be evidenced by an itemised receipt.
  caps_exclude_tax:
    document: call-off-contract.docx
    section: '7'
    quote: each of them inclusive of VAT
schedule:
  - category: hotel
    when:
      city: [London]
    reimbursable: true
    cap: 180
    basis:
      document: call-off-contract.docx
      section: 7(a)
      quote: accommodation, £180 per night in London
  - category: hotel
    reimbursable: true
    cap: 110
    basis:
      document: call-off-contract.docx
      section: 7(a)
      quote: £110 per night outside London
  - category: dinner
    unit: person
    reimbursable: true
    cap: 27.5
    basis:
      document: call-off-contract.docx
      section: 7(b)
      quote: an evening meal during an overnight stay, £27.50 per person
  - category: meals
    reimbursable: true
    cap: null
    basis:
      document: call-off-contract.docx
      section: '6'
      quote: The Buyer shall reimburse fares, parking, accommodation, meals and workshop costs
  - category: mileage
    when:
      miles_at_least: 30
    unit: mile
    reimbursable: true
    cap: 0.425
    receipt_threshold: null
    basis:
      document: call-off-contract.docx
      section: 7(c)
      quote: use of a private car, 42.5p per mile
  - category: mileage
    reimbursable: false
    basis:
      document: call-off-contract.docx
      section: 7(c)
      quote: nothing is payable where the whole journey, out and back, is under 30 miles
  - category: rail
    reimbursable: true
    cap: null
    basis:
      document: call-off-contract.docx
      section: '8'
      quote: Directors may travel first class by rail. All other grades shall travel standard class.
  - category: rail-first-class
    when:
      grade: [director]
    reimbursable: true
    cap: null
    basis:
      document: call-off-contract.docx
      section: '8'
      quote: Directors may travel first class by rail. All other grades shall travel standard class.
  - category: rail-first-class
    reimbursable: false
    basis:
      document: call-off-contract.docx
      section: '8'
      quote: Directors may travel first class by rail. All other grades shall travel standard class.
  - category: ground-transport
    reimbursable: true
    cap: null
    basis:
      document: call-off-contract.docx
      section: '6'
      quote: The Buyer shall reimburse fares, parking, accommodation, meals and workshop costs
  - category: air-economy
    reimbursable: true
    cap: null
    advance_approval: true
    basis:
      document: call-off-contract.docx
      section: '8'
      quote: No flight shall be booked without the prior written approval of the Buyer's Contract Manager.
  - category: air-premium
    reimbursable: true
    cap: null
    advance_approval: true
    basis:
      document: call-off-contract.docx
      section: '8'
      quote: No flight shall be booked without the prior written approval of the Buyer's Contract Manager.
  - category: catering
    definition: food for those attending a workshop
    unit: person
    reimbursable: true
    cap: 27.5
    basis:
      document: call-off-contract.docx
      section: '11'
      quote: Workshop catering shall not cost more, for each person attending, than the sum stated in
        paragraph 7(b).
  - category: alcohol
    reimbursable: false
    basis:
      document: call-off-contract.docx
      section: '17'
      quote: alcoholic drinks
  - category: tips
    definition: tips and gratuities
    reimbursable: false
    basis:
      document: call-off-contract.docx
      section: '17'
      quote: tips and gratuities
  - category: personal-items
    definition: hotel gym, spa or pay-television charges
    reimbursable: false
    basis:
      document: call-off-contract.docx
      section: '17'
      quote: hotel gym, spa or pay-television charges
  - category: season-tickets
    definition: railcards and season tickets
    reimbursable: false
    basis:
      document: call-off-contract.docx
      section: '17'
      quote: railcards and season tickets
  - category: insurance
    reimbursable: false
    basis:
      document: call-off-contract.docx
      section: '17'
      quote: personal travel insurance
audit:
  ceiling:
    limits:
      - amount: 12000
        per: engagement
        basis:
          document: call-off-contract.docx
          section: '6'
          quote: Expenses over the life of this Contract shall not in aggregate exceed twelve thousand
            pounds (£12,000).
