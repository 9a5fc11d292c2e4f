# Built from published field lists, not from a real export.
# "Amount" is in the report's currency, so "Original Currency" is not read.
recognised_by: [Merchant, Amount, Original Currency, Original Amount]
columns:
  date: [Timestamp, Date]
  amount: Amount
  description: [Comment, Description]
  claimant: From
  receipt: [Receipt, Receipt URL]
