# Model-written from the documents that each basis names.
engagement_id: SOW-VL-2026-019
matter: P-88412
start: '2026-03-01'
end: '2026-12-18'
currency: EUR
client: Veldhorst Logistiek B.V.
unlisted: ask
receipt_threshold: null
markup_up_to: 0.05
basis_of:
  markup:
    document: statement-of-work.docx
    section: C.4
    quote: On purchased third-party services the Consultant may add a handling charge of not more than
      5%.
schedule:
  - category: hotel
    when:
      city: [Amsterdam, Paris, Munich]
    reimbursable: true
    cap: 220
    caps_exclude_tax: true
    basis:
      document: statement-of-work.docx
      section: C.1
      quote: Hotel in Amsterdam, Paris or Munich EUR 220 per night
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: hotel
    when:
      from: 2026-09-01
    reimbursable: true
    cap: 128
    caps_exclude_tax: true
    basis:
      document: change-note-01.docx
      section: '1'
      quote: For overnight stays from 1 September 2026, the hotel maximum for places other than Amsterdam,
        Paris and Munich is lowered to EUR 128 per night
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: hotel
    reimbursable: true
    cap: 150
    caps_exclude_tax: true
    basis:
      document: statement-of-work.docx
      section: C.1
      quote: Hotel in any other place EUR 150 per night
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: meals
    unit: person-day
    reimbursable: true
    cap: 48
    basis:
      document: statement-of-work.docx
      section: C.1
      quote: Meals on travel days, all meals together EUR 48 per person and day
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: taxi
    unit: journey
    reimbursable: true
    cap: 65
    basis:
      document: statement-of-work.docx
      section: C.1
      quote: Taxi EUR 65 per journey
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: mileage
    unit: km
    reimbursable: true
    cap: 0.38
    basis:
      document: statement-of-work.docx
      section: C.1
      quote: Private car EUR 0.38 per kilometre
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: ground-transport
    reimbursable: true
    cap: null
    markup_up_to: null
    basis:
      document: statement-of-work.docx
      section: C.4
      quote: Travel costs are passed on without any surcharge.
  - category: air-economy
    reimbursable: true
    cap: null
    basis:
      document: statement-of-work.docx
      section: C.3
      quote: Flights of up to four hours are to be booked in economy class
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: air-premium
    when:
      flight_hours_over: 4
    reimbursable: true
    cap: null
    basis:
      document: statement-of-work.docx
      section: C.3
      quote: Flights of up to four hours are to be booked in economy class
    markup_up_to: null
    basis_of:
      markup:
        document: statement-of-work.docx
        section: C.4
        quote: Travel costs are passed on without any surcharge.
  - category: air-premium
    reimbursable: false
    basis:
      document: statement-of-work.docx
      section: C.3
      quote: Flights of up to four hours are to be booked in economy class
  - category: third-party-services
    definition: purchased third-party services, such as map data, translations or workshop rooms
    reimbursable: true
    cap: null
    basis:
      document: statement-of-work.docx
      section: C.1
      quote: the Customer reimburses travel costs and purchased third-party services
  - category: telecoms
    reimbursable: false
    basis:
      document: statement-of-work.docx
      section: F.2
      quote: mobile telephone and roaming charges
  - category: software-licences
    definition: licences for the consultant's own modelling software
    reimbursable: false
    basis:
      document: statement-of-work.docx
      section: F.2
      quote: licences for the Consultant's own modelling software
  - category: staff-entertainment
    reimbursable: false
    basis:
      document: statement-of-work.docx
      section: F.2
      quote: team events and celebrations
  - category: laundry
    reimbursable: false
    basis:
      document: statement-of-work.docx
      section: F.2
      quote: laundry
  - category: minibar
    definition: minibar
    reimbursable: false
    basis:
      document: statement-of-work.docx
      section: F.2
      quote: minibar
audit:
  daily-total:
    basis:
      document: statement-of-work.docx
      section: C.1
      quote: Meals on travel days, all meals together EUR 48 per person and day
  ceiling:
    limits:
      - amount: 38000
        per: engagement
        basis:
          document: statement-of-work.docx
          section: C.5
          quote: All costs reimbursed under this Part C together shall not exceed EUR 38,000 over the
            entire Term.
