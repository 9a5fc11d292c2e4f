-- Appends a result and marks the claim done, in one step.
local id, token, terms_seen, revision, client, result = unpack(ARGV)

return conclude(id, token, terms_seen, function()
  redis.call('XADD', key('results'), '*', 'claim_id', id, 'result', result)
  local earlier = get(id, 'result')
  if earlier then redis.call('RPUSH', key('revisions:' .. id), earlier) end
  set(id, 'revision', revision, 'client', client, 'result', result)
  close(id, 'done')
end)
