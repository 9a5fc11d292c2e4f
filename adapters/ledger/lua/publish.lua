-- Appends a result and marks the claim done, in one step. `listing` is empty unless it needs review.
local id, token, terms_seen, revision, client, listing, rates, summary, result = unpack(ARGV)

return conclude(id, token, terms_seen, function()
  redis.call('XADD', key('results'), '*', 'claim_id', id, 'result', result)
  local earlier, published = get(id, 'result', 'published')
  if earlier then redis.call('RPUSH', key('revisions:' .. id), earlier) end
  set(id, 'revision', revision, 'client', client, 'result', result,
      'published', (published or '') .. clock[1] .. ' ' .. summary .. '\n')
  if rates ~= '[]' then set(id, 'rates', rates) end
  close(id, 'done')
  if listing ~= '' then
    set(id, 'listing', listing)
    file_for_review(id, listing, true)
  end
end)
