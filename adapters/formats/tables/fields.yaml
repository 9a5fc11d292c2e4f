# The columns that a table can have. A field's own name is always recognised, and wins over its
# synonyms. Letter case, spaces and punctuation in a heading do not count.
claim_id:
  of: claim
  type: name
  synonyms: [claim, claim no, claim number, claim ref, claim reference, report id, report no,
             report number, expense report, expense report id]
claimant:
  of: claim
  type: name
  synonyms: [claimant name, employee, employee name, staff, staff member, submitter, submitted by,
             traveller, traveler, person, timekeeper]
client:
  of: claim
  type: name
  synonyms: [client name, customer]
engagement_id:
  of: claim
  type: name
  synonyms: [engagement, engagement no, engagement number, engagement code]
submitted:
  of: claim
  type: date
  synonyms: [submitted on, submitted date, date submitted, submission date, submit date]
currency:
  of: claim
  type: currency
  synonyms: [currency code, ccy, cur, curr]
stated_total:
  of: claim
  type: amount
  synonyms: [claim total, report total]
line:
  of: line
  type: count
  synonyms: [line no, line number]
line_id:
  of: line
  type: name
  synonyms: [expense id, entry id, transaction id]
date:
  of: line
  type: date
  required: true
  synonyms: [dates, expense date, date of expense, transaction date, date incurred, spent date,
             purchase date, timestamp]
category:
  of: line
  type: name
  synonyms: [expense category, expense type, type of expense, category name, expense code]
matter:
  of: line
  type: name
  synonyms: [matter id, matter no, matter number, matter code, matter ref]
units:
  of: line
  type: count
  synonyms: [number of units, no of units, quantity, qty]
amount:
  of: line
  type: amount
  required: true
  synonyms: [amt, total, total amount, total cost, cost, line total, amount claimed, claimed amount,
             expense amount, gross, gross amount]
surcharge:
  of: line
  type: reference
  synonyms: [markup, uplift]
receipt:
  of: line
  type: receipt
  synonyms: [receipts, has receipt, receipt attached, receipt held, receipt url, receipt link,
             receipt file, attachment, attachments]
approval:
  of: line
  type: reference
  synonyms: [approval ref, approval reference, approval no, approval number, approval id,
             advance approval, pre-approval]
description:
  of: line
  type: prose
  synonyms: [expense description, desc, details, narrative, comment, comments, memo, note, notes,
             purpose, business purpose]
