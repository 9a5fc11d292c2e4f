# Built from the field list of the Expense Claim DocType, not from a real export.
recognised_by: [Expense Date (Expenses), Amount (Expenses)]
html_descriptions: true
columns:
  claim_id: [ID, name]
  claimant: [Employee Name, Employee]
  submitted: Posting Date
  stated_total: Total Claimed Amount
  date: [Expense Date (Expenses), Expense Date]
  category: [Expense Claim Type (Expenses), Expense Claim Type, expense_type]
  amount: [Amount (Expenses), Amount]
  description: [Description (Expenses), Description]
