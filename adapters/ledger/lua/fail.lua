-- Gives a claim up. Its payload stays, so that it can be replayed.
local id, token, terms_seen, code, failure, reply = unpack(ARGV)

return conclude(id, token, terms_seen, function(engagement)
  take_client_from_terms(id, engagement)
  redis.call('XADD', key('failed'), '*', 'claim_id', id, 'error', failure)
  set(id, 'code', code, 'error', failure, 'reply', reply)
  add_to_log(id, {kind = 'failure', data = failure})
  close(id, 'failed')
end)
