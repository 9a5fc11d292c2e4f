-- Takes one stream entry into the ledger and acknowledges it.
-- Any arguments after `charges` are its members of the history's index.
local group, format, entry, id, digest, version, engagement, client, sender, fault, payload, charges =
  unpack(ARGV, 1, 12)
local known_entry, known_digest, known_version, known_sender =
  get(id, 'entry', 'digest', 'source_version', 'sender')

-- Entries can be admitted out of order by different workers; the outcome is as if they were not.
local function is_stale()
  if version ~= '' and known_version and version ~= known_version then
    return version < known_version
  end
  return known_entry and is_before(entry, known_entry)
end

local outcome
if sender ~= '' and known_digest and sender ~= known_sender then
  outcome = 'foreign'
elseif entry == known_entry then
  outcome = get(id, 'admitted') == entry and 'accepted' or 'duplicate'
elseif is_stale() then
  outcome = 'stale'
elseif digest == known_digest then
  set(id, 'entry', entry)
  outcome = 'duplicate'
else
  leave(id)
  set(id, 'format', format, 'entry', entry, 'admitted', entry, 'as_of', entry, 'digest', digest,
      'engagement', engagement, 'client', client, 'fault', fault, 'payload', payload)
  if version ~= '' then set(id, 'source_version', version) end
  local owner = known_sender or sender
  if owner ~= '' then
    set(id, 'sender', owner)
    redis.call('ZADD', key('sent-by:' .. owner), 'NX', now, id)
  end
  local ms, sequence = entry:match('(%d+)-(%d+)')
  reopen(id, 'submitted', math.min(now, ms / 1e3 + sequence / 1e6))
  outcome = 'accepted'
end

-- A stale version is filed too: it may only have been overtaken, and it gives lines their seniority.
if charges ~= '' and outcome ~= 'foreign' and entry ~= known_entry then
  local short_digest = digest:sub(1, 16)
  redis.call('HSET', key('versions:' .. id), entry, short_digest, short_digest, charges)
  if outcome ~= 'duplicate' then
    for i = 13, #ARGV do redis.call('ZADD', key('history'), 0, ARGV[i]) end
  end
end
redis.call('XACK', key('claims'), group, entry)
return outcome
