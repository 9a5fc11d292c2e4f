-- Queues a claim again, with a person's answer if one is given. The caller decided on the strength
-- of the record that it read, so nothing happens (0) if the claim has changed since.
local id, operation, digest_seen, revision_seen, cause, client, answer, by, only_if_done = unpack(ARGV)
local place, digest, revision, last_operation = get(id, 'place', 'digest', 'revision', 'operation')

if last_operation == operation then return 1 end
if not place or place == 'withdrawn' or digest ~= digest_seen or (revision or '0') ~= revision_seen then return 0 end
if only_if_done == '1' and place ~= 'done' and place ~= 'review' and place ~= 'archived' then return 0 end

-- The new run sees the history as it now stands, without the lines that have been taken out.
local stream = as_table(redis.call('XINFO', 'STREAM', key('claims')))
if answer ~= '' then add_to_log(id, {kind = 'answer', by = by, data = answer}) end
set(id, 'operation', operation, 'client', client, 'as_of', stream['last-generated-id'])
reopen(id, cause, now, cause)
return 1
