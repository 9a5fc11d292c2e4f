-- Appends a result and marks the claim done, in one step. `concerns` is empty unless it needs review.
local id, token, terms_seen, revision, client, concerns, review, rates, summary, result = unpack(ARGV)

return conclude(id, token, terms_seen, function()
  redis.call('XADD', key('results'), '*', 'claim_id', id, 'result', result)
  set_body_aside(id, 'revision')
  set(id, 'revision', revision, 'client', client, 'result', result)
  if rates ~= '[]' then set(id, 'rates', rates) end
  add_to_log(id, {kind = 'revision', number = tonumber(revision), data = summary})
  close(id, review == 'closed' and 'done' or 'review')
  set(id, 'concerns', concerns, 'review', review)
end)
