# Each case checks one line (by default a hotel night of 260.00 on 2026-03-10, with a receipt)
# against TERMS, or against the terms that it changes. `asks` names the facts that are asked for.
TERMS:
  matter: null
  matters: [MTR-77, MTR-78]
  receipt_threshold: 25
  approval_above: 1000
  firm_policy: []
  schedule:
    - {category: hotel, when: {city: [London, New York]}, reimbursable: true, cap: 350}
    - {category: hotel, when: {country: CH}, reimbursable: true, cap: 320}
    - {category: hotel, when: {state: California}, reimbursable: true, cap: 310}
    - {category: hotel, when: {from: "2026-04-01"}, reimbursable: true, cap: 300}
    - {category: hotel, reimbursable: true, cap: 280}
    - {category: dinner, reimbursable: true, unit: person, cap: 45}
    - {category: meals, reimbursable: true, cap: 75}
    - {category: alcohol, reimbursable: false}
    - {category: mileage, reimbursable: true, unit: mile, cap: "0.725", receipt_threshold: null}
    - {category: photocopies, reimbursable: true, unit: page, cap: "0.10"}
    - {category: air-premium, when: {flight_hours_over: 6}, reimbursable: true, cap: null}
    - {category: air-premium, when: {grade: [partner]}, reimbursable: true, cap: null, advance_approval: true}
    - {category: air-premium, reimbursable: false}
    - {category: air-economy, when: {flight_hours_at_least: 2}, reimbursable: true, cap: null, approval_from: 500}
    - {category: courier, reimbursable: true, cap: null, markup_up_to: "0.05", approval_above: 200}
    - {category: taxi, when: {distance_over: 50}, reimbursable: true, cap: null, receipt_from: 10}
    - {category: experts, when: {matter: MTR-78, until: "2026-06-30"}, reimbursable: true, cap: null, approval_above: null}

CASES:
  - {name: at a city's cap, line: {city: London, amount: "350.00"}, gives: ALLOWED 0.00}
  - {name: over a city's cap, line: {city: London, amount: "350.01"}, gives: OVER-CAP 0.01}
  - {name: NYC is New York, line: {city: NYC, amount: "350.00"}, gives: ALLOWED 0.00}
  - {name: Manhattan is New York, line: {city: MANHATTAN, amount: "350.00"}, gives: ALLOWED 0.00}
  - {name: Manhattan in Kansas is not, line: {city: Manhattan, state: KS, amount: "350.00"}, gives: OVER-CAP 70.00}
  - {name: London in Ontario is not London, line: {city: "London, Ontario", amount: "350.00"}, gives: OVER-CAP 70.00}
  - {name: a city implies its country, line: {city: Zurich, amount: "320.01"}, gives: OVER-CAP 0.01}
  - {name: a city implies its state, line: {city: San Francisco, amount: "310.01"}, gives: OVER-CAP 0.01}
  - {name: a country rules cities out, line: {country: France, amount: "300.00"}, gives: OVER-CAP 20.00}
  - {name: a country leaves its own city open, line: {country: UK, amount: "300.00"}, gives: OVER-CAP 20.00, asks: [city]}
  - {name: no city and under every cap, line: {amount: "280.00"}, gives: ALLOWED 0.00}
  - {name: no city and over one cap, line: {amount: "280.01"}, gives: OVER-CAP 0.01, asks: [city]}
  - {name: no city and outside the engagement, line: {amount: "300.00", matter: MTR-1}, gives: OUTSIDE-ENGAGEMENT 300.00, also: [per-unit-cap]}
  - {name: a village needs its country, line: {city: Little Snoring, amount: "300.00"}, gives: OVER-CAP 20.00, asks: [state]}

  - {name: the day before an amendment, line: {city: Leeds, date: "2026-03-31", amount: "300.00"}, gives: OVER-CAP 20.00}
  - {name: the day of an amendment, line: {city: Leeds, date: "2026-04-01", amount: "300.00"}, gives: ALLOWED 0.00}
  - {name: each night has its own cap, line: {city: Leeds, date: "2026-03-30", units: 3, amount: "860.00"}, gives: ALLOWED 0.00}
  - {name: a cent over the nights' caps, line: {city: Leeds, date: "2026-03-30", units: 3, amount: "860.01"}, gives: OVER-CAP 0.01}
  - {name: the last day of a row, line: {category: experts, matter: MTR-78, date: "2026-06-30", amount: "5000"}, gives: ALLOWED 0.00}
  - {name: the day after it, line: {category: experts, matter: MTR-78, date: "2026-07-01"}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: a row for another matter, line: {category: experts, matter: MTR-77}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: one of several matters, line: {category: experts, matter: null}, gives: CATEGORY-NOT-REIMBURSABLE 260.00, asks: [matter]}
  - {name: with no matter any will do, terms: {matters: []}, line: {matter: MTR-1}, gives: ALLOWED 0.00}
  - {name: with no start any early day will do, terms: {start: null}, line: {date: "1999-01-01"}, gives: ALLOWED 0.00}
  - {name: with no start the end still holds, terms: {start: null}, line: {date: "2026-09-01"}, gives: OUTSIDE-ENGAGEMENT 260.00}

  - {name: a child's own row, line: {category: Dinner, amount: "45.01"}, gives: OVER-CAP 0.01, category: dinner}
  - {name: a child with no row goes up, line: {category: Lunch, amount: "75.01"}, gives: OVER-CAP 0.01, category: meals}
  - {name: a child that is excluded, line: {category: alcohol, amount: "9.00"}, gives: CATEGORY-NOT-REIMBURSABLE 9.00}
  - {name: a root with no row, line: {category: Visas}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: unlisted may be reimbursable, terms: {unlisted: reimbursable}, line: {category: Visas}, gives: ALLOWED 0.00}
  - {name: unlisted may need review, terms: {unlisted: ask}, line: {category: Visas}, gives: ALLOWED 0.00, unchecked: [category-schedule]}
  - {name: unlisted still needs its receipt, terms: {unlisted: reimbursable}, line: {category: Visas, receipt: false}, gives: RECEIPT-REQUIRED 260.00}
  - {name: a parent whose children have the rows, line: {category: courier-print, amount: "20.00"}, gives: CATEGORY-NOT-REIMBURSABLE 20.00, asks: []}

  - {name: exactly six hours is not over six, grade: analyst, line: {category: air-premium, flight_hours: 6}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: just over six hours, line: {category: air-premium, flight_hours: "6.01"}, gives: ALLOWED 0.00}
  - {name: a grade's own row, grade: Partner, line: {category: air-premium, flight_hours: 2}, gives: APPROVAL-REQUIRED 260.00}
  - {name: hours that cannot matter, grade: Partners, line: {category: air-premium, approval: A-1}, gives: ALLOWED 0.00}
  - {name: neither hours nor grade, line: {category: air-premium}, gives: CATEGORY-NOT-REIMBURSABLE 260.00, asks: [flight_hours, grade]}
  - {name: exactly two hours is at least two, line: {category: air-economy, flight_hours: 2}, gives: ALLOWED 0.00}
  - {name: just under two hours, line: {category: air-economy, flight_hours: "1.99"}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: exactly the distance, line: {category: taxi, distance: 50}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: beyond the distance, line: {category: taxi, distance: "50.1"}, gives: ALLOWED 0.00}

  - {name: a rate is rounded half up once, line: {category: mileage, miles: 101, amount: "73.23", receipt: false}, gives: ALLOWED 0.00}
  - {name: a cent over the rate, line: {category: mileage, miles: 101, amount: "73.24"}, gives: OVER-CAP 0.01}
  - {name: miles win over quantity, line: {category: mileage, miles: 100, quantity: 500, amount: "80.00"}, gives: OVER-CAP 7.50}
  - {name: a fractional quantity, line: {category: mileage, quantity: "10.4", amount: "7.55"}, gives: OVER-CAP 0.01}
  - name: miles are converted to kilometres
    terms: {schedule: [{category: mileage, reimbursable: true, unit: Kilometres, cap: "0.38"}]}
    line: {category: mileage, miles: 100, amount: "61.17"}
    gives: OVER-CAP 0.01
  - {name: pages, line: {category: Copying, quantity: 850, amount: "85.01"}, gives: OVER-CAP 0.01}
  - {name: units may count the pages, line: {category: Copying, units: 850, amount: "85.00"}, gives: ALLOWED 0.00}
  - {name: no miles, line: {category: mileage, amount: "80.00"}, gives: ALLOWED 0.00, unchecked: [per-unit-cap], asks: [miles]}

  - {name: tax counts by default, line: {city: Leeds, amount: "300.00", tax: "50.00"}, gives: OVER-CAP 20.00}
  - {name: at the cap net of tax, terms: {caps_exclude_tax: true}, line: {city: Leeds, amount: "336.00", tax: "56.00"}, gives: ALLOWED 0.00}
  - {name: over the cap net of tax, terms: {caps_exclude_tax: true}, line: {city: Leeds, amount: "336.01", tax: "56.00"}, gives: OVER-CAP 0.01}

  - {name: a markup at its limit, line: {category: courier, amount: "105.00", surcharge: handling-5pct}, gives: ALLOWED 0.00}
  - {name: only a markup's excess, line: {category: courier, amount: "115.00", surcharge: "Handling 15%"}, gives: MARKUP-NOT-BILLABLE 10.00}
  - {name: a markup just over its limit, line: {category: courier, amount: "105.10", surcharge: "5,1 %"}, gives: MARKUP-NOT-BILLABLE 0.10}
  - {name: a markup with no percentage, line: {category: courier, amount: "105.00", surcharge: handling}, gives: MARKUP-NOT-BILLABLE 105.00}
  - {name: another row's markup, line: {surcharge: handling-5pct}, gives: MARKUP-NOT-BILLABLE 260.00}

  - {name: at the engagement's approval limit, line: {city: London, units: 3, amount: "1000.00"}, gives: ALLOWED 0.00}
  - {name: above it, line: {city: London, units: 3, amount: "1000.01"}, gives: APPROVAL-REQUIRED 1000.01}
  - {name: at a row's approval limit, line: {category: courier, amount: "200.00"}, gives: ALLOWED 0.00}
  - {name: above a row's, line: {category: courier, amount: "200.01"}, gives: APPROVAL-REQUIRED 200.01}
  - {name: under approval_from, line: {category: air-economy, flight_hours: 3, amount: "499.99"}, gives: ALLOWED 0.00}
  - {name: at approval_from, line: {category: air-economy, flight_hours: 3, amount: "500.00"}, gives: APPROVAL-REQUIRED 500.00}
  - {name: under receipt_from, line: {category: taxi, distance: 60, amount: "9.99", receipt: false}, gives: ALLOWED 0.00}
  - {name: at receipt_from, line: {category: taxi, distance: 60, amount: "10.00", receipt: false}, gives: RECEIPT-REQUIRED 10.00}

  - {name: a line that is not billable, line: {category: alcohol, billable: false}, gives: ALLOWED 0.00}
  - name: a table that is not there
    terms: {schedule: [{category: hotel, reimbursable: true, cap: {table: gsa}}]}
    gives: ALLOWED 0.00
    unchecked: [per-unit-cap]

  - {name: at the least distance, line: {distance: 50}, gives: ALLOWED 0.00,
     terms: &far {schedule: [{category: hotel, when: {distance_at_least: 50}, reimbursable: true, cap: null}]}}
  - {name: under the least distance, terms: *far, line: {distance: "49.9"}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: a stay's miles are its distance, terms: *far, line: {miles: 50}, gives: ALLOWED 0.00}
  - {name: a stated distance comes first, terms: *far, line: {miles: 50, distance: 0}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}

  - {name: at the shortest drive, line: {category: mileage, miles: 30, amount: "9.00"}, gives: ALLOWED 0.00,
     terms: &drive {schedule: [{category: mileage, when: {miles_at_least: 30}, reimbursable: true, unit: km, cap: 1}]}}
  - {name: under the shortest drive, terms: *drive, line: {category: mileage, miles: "29.9", amount: "9.00"}, gives: CATEGORY-NOT-REIMBURSABLE 9.00}
  - {name: 49 kilometres are over 30 miles, terms: *drive, line: {category: mileage, quantity: 49, amount: "9.00"}, gives: ALLOWED 0.00}
  - {name: 48 kilometres are not, terms: *drive, line: {category: mileage, quantity: 48, amount: "9.00"}, gives: CATEGORY-NOT-REIMBURSABLE 9.00}
  - {name: a drive of unknown length, terms: *drive, line: {category: mileage, amount: "9.00"}, gives: CATEGORY-NOT-REIMBURSABLE 9.00, asks: [miles]}

  - {name: a trip of six days, trip: {start: "2026-03-08", end: "2026-03-13"}, line: {category: laundry}, gives: ALLOWED 0.00,
     terms: &long {schedule: [{category: laundry, when: {trip_days_over: 5}, reimbursable: true, cap: null}]}}
  - {name: a trip of five days, terms: *long, trip: {start: "2026-03-08", end: "2026-03-12"}, line: {category: laundry}, gives: CATEGORY-NOT-REIMBURSABLE 260.00}
  - {name: a trip of unknown length, terms: *long, line: {category: laundry}, gives: CATEGORY-NOT-REIMBURSABLE 260.00, asks: [trip_days]}
  - {name: a line may state its trip's length, terms: *long, line: {category: laundry, trip_days: 6}, gives: ALLOWED 0.00}
