-- Queues a claim again, with a person's answer if one is given. The caller decided on the strength
-- of the record that it read, so nothing happens (0) if the claim has changed since.
local id, operation, digest_seen, revision_seen, cause, answer, needed_place = unpack(ARGV)
local place, digest, revision, last_operation = get(id, 'place', 'digest', 'revision', 'operation')

if last_operation == operation then return 1 end
if not place or digest ~= digest_seen or (revision or '0') ~= revision_seen then return 0 end
if needed_place ~= '' and place ~= needed_place then return 0 end

-- The new run sees the history as it now stands, without the lines that have been withdrawn.
local stream = as_table(redis.call('XINFO', 'STREAM', key('claims')))
if answer ~= '' then redis.call('RPUSH', key('answers:' .. id), answer) end
set(id, 'operation', operation, 'as_of', stream['last-generated-id'])
reopen(id, cause, now)
return 1
