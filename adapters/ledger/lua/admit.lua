-- Takes one stream entry into the ledger and acknowledges it.
-- Any arguments after `charges` are its members of the history's index, each after its set's name.
local group, format, entry, id, digest, version, engagement, client, sender, by, lane, fault,
  payload, charges = unpack(ARGV, 1, 14)
local known_entry, known_digest, known_version, known_sender, admitted, discarded =
  get(id, 'entry', 'digest', 'source_version', 'sender', 'admitted', 'discarded')

-- Entries are admitted out of order, and by their sender as well as a worker; the claim that stands
-- is the same as if they were not.
local function is_stale()
  if version ~= '' and known_version and version ~= known_version then
    return version < known_version
  end
  return known_entry and is_before(entry, known_entry)
end

local is_dropped = discarded and not is_before(discarded, entry)
local outcome
if sender ~= '' and known_digest and sender ~= known_sender then
  outcome = 'foreign'
elseif entry == admitted then
  outcome = 'accepted'
elseif entry == known_entry or digest == known_digest then
  if is_before(known_entry, entry) then set(id, 'entry', entry) end
  outcome = 'duplicate'
elseif is_dropped or is_stale() then
  outcome = 'stale'
else
  leave(id)
  hide_from_history(id, false)
  set_body_aside(id, 'version')
  set(id, 'format', format, 'entry', entry, 'admitted', entry, 'as_of', entry, 'digest', digest,
      'engagement', engagement, 'client', client, 'fault', fault, 'payload', payload)
  local owner = known_sender or sender
  if owner ~= '' then set(id, 'sender', owner) end
  add_to_log(id, {kind = 'version', number = redis.call('HINCRBY', record(id), 'version', 1), by = by})
  local ms, sequence = entry:match('(%d+)-(%d+)')
  reopen(id, 'submitted', math.min(now, ms / 1e3 + sequence / 1e6), lane)
  outcome = 'accepted'
end

-- A stale version counts too: it may only have been overtaken, and it gives lines their seniority.
local counts = outcome ~= 'foreign' and entry ~= known_entry and not is_dropped
if counts and version > (known_version or '') then set(id, 'source_version', version) end
if counts and charges ~= '' then
  local short_digest = digest:sub(1, 16)
  note_refiled(id)
  redis.call('HSET', key('charges:' .. id), entry, short_digest, short_digest, charges)
  if outcome ~= 'duplicate' or is_before(entry, admitted) then
    for i = 15, #ARGV, 2 do redis.call('ZADD', ARGV[i], 0, ARGV[i + 1]) end
  end
end
redis.call('XACK', key('claims'), group, entry)
return outcome
