# Built from the field list of hr.expense, not from a real export.
recognised_by: [Employee, Total In Currency]
columns:
  date: [Expense Date, date]
  # "Total" is in the company's currency, which the export does not name.
  amount: [Total In Currency, total_amount_currency]
  currency: [Currency, currency_id]
  claimant: [Employee, employee_id]
  category: [Category, product_id]
  description: [name, Description]
  receipt: [Number of Attachments, nb_attachment]
  # "Quantity" may be kilometres, and would multiply the cap.
  units: []
  quantity: []
  merchant: [Vendor, vendor_id]
  paid_by: [Paid By, payment_mode]
  # "State" is the approval status, and "Tax amount" is in the company's currency.
  state: []
  tax: []
