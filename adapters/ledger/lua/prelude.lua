#!lua flags=allow-oom
-- Heads every script. Work that is admitted must be able to finish and free its memory in a full
-- Redis, hence allow-oom. So every write but a new claim is a script; room.py keeps new claims out.
--
-- Lua does not roll back, so each script checks before its first write. Each is safe to repeat
-- after a lost reply, and treats payloads as opaque bytes.

-- Redis 7.2.0 to 7.2.4 hands a command 100000000 as 1e+8, which is then no integer. So every script
-- calls Redis through this, which spells whole numbers out.
local function with_plain_integers(call)
  local type, unpack = type, unpack
  return function(...)
    local arguments, count = {...}, select('#', ...)
    for i = 2, count do
      local each = arguments[i]
      if type(each) == 'number' and each % 1 == 0 then arguments[i] = string.format('%.0f', each) end
    end
    return call(unpack(arguments, 1, count))
  end
end
local redis = setmetatable(
  {call = with_plain_integers(redis.call), pcall = with_plain_integers(redis.pcall)}, {__index = redis})

local PREFIX = 'expensecheck:'
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

local function key(name) return PREFIX .. name end
local function record(id) return PREFIX .. 'claim:' .. id end
local function place_key(place) return PREFIX .. 'place:' .. place end
local function get(id, ...) return unpack(redis.call('HMGET', record(id), ...)) end
local function set(id, ...) redis.call('HSET', record(id), ...) end
local function unset(id, ...) redis.call('HDEL', record(id), ...) end

local function as_table(flat)
  local named = {}
  for i = 1, #flat, 2 do named[flat[i]] = flat[i + 1] end
  return named
end

-- By number, since the archive pads its positions with zeros.
local function is_before(entry, other)
  local ms, sequence = entry:match('(%d+)-(%d+)')
  local other_ms, other_sequence = other:match('(%d+)-(%d+)')
  if tonumber(ms) ~= tonumber(other_ms) then return tonumber(ms) < tonumber(other_ms) end
  return tonumber(sequence) < tonumber(other_sequence)
end

local function first(place, until_score, count)
  return redis.call('ZRANGE', place_key(place), '-inf', until_score, 'BYSCORE', 'LIMIT', 0, count)
end

-- The journal only says what has changed. An archive then asks for its present state.
local function journal(kind, name) return redis.call('XADD', key('journal'), '*', kind, name) end

local function mark_changed(id)
  local change = journal('claim', id)
  set(id, 'change', change)
  return change
end

-- See LogEntry in adapters/archive/records.py.
local function add_to_log(id, entry)
  entry.change, entry.at = mark_changed(id), entry.at or now
  entry.version = entry.version or tonumber(get(id, 'version') or 0)
  redis.call('RPUSH', key('log:' .. id), cjson.encode(entry))
end

-- The latest version's payload and the latest revision's result are fields of the claim's record,
-- beside a counter that is named after their kind. Earlier ones are set aside.
local BODY_FIELDS = {version = 'payload', revision = 'result'}

local function set_body_aside(id, kind)
  local number, body = get(id, kind, BODY_FIELDS[kind])
  if body then redis.call('HSET', key('bodies:' .. id), kind .. ':' .. number, body) end
end

local function body_of(id, kind, number)
  if not BODY_FIELDS[kind] then return false end
  local latest, body = get(id, kind, BODY_FIELDS[kind])
  if tonumber(latest or 0) == tonumber(number) then return body end
  return redis.call('HGET', key('bodies:' .. id), kind .. ':' .. number)
end

-- Leaves of a claim only the named fields. A new hash is far smaller than one that has shrunk.
local function keep_only(id, ...)
  local names, values, kept = {...}, {get(id, ...)}, {}
  for i, name in ipairs(names) do
    if values[i] then table.insert(kept, name); table.insert(kept, values[i]) end
  end
  redis.call('DEL', record(id), key('log:' .. id), key('bodies:' .. id))
  set(id, unpack(kept))
end

-- What recognises a repeat or a stale submission, and numbers the next version and revision.
local function keep_identity_and(id, ...)
  keep_only(id, 'format', 'entry', 'admitted', 'digest', 'source_version', 'sender', 'version',
            'revision', 'updated', 'change', 'purged', 'operation', 'concluded', ...)
end

-- Each ready claim also stands in a lane, and the lanes take turns: see dispatch.lua.
local function lane_key(lane) return key('lane:' .. lane) end

local function join_lane(id, score)
  local lane = get(id, 'lane') or ''
  redis.call('ZADD', lane_key(lane), score, id)
  redis.call('ZADD', key('lanes'), 'NX', now, lane)
end

local function leave_lane(id)
  local lane = get(id, 'lane') or ''
  redis.call('ZREM', lane_key(lane), id)
  if redis.call('EXISTS', lane_key(lane)) == 0 then redis.call('ZREM', key('lanes'), lane) end
end

-- The claims that wait for an engagement, in any letter case. Stored format 1 used the second key.
local function awaiting(engagement)
  return key('awaiting:' .. engagement:upper()), key('awaiting:' .. engagement)
end

-- A claim is in one place at a time. Leaving a place revokes the lease and the reason for waiting.
-- Each place is a sorted set, but for 'archived', whose claims are only counted.
local function leave(id)
  local place, engagement = get(id, 'place', 'engagement')
  if not place then return end
  if place == 'archived' then
    redis.call('HINCRBY', key('archive'), 'claims', -1)
    redis.call('ZREM', key('archived-with-log'), id)
  else
    redis.call('ZREM', place_key(place), id)
  end
  if place == 'ready' then leave_lane(id) end
  if place == 'unregistered' then
    for _, waiting in ipairs({awaiting(engagement)}) do redis.call('SREM', waiting, id) end
  end
  unset(id, 'place', 'token', 'reason', 'detail', 'concerns', 'review')
end

local function move(id, place, score)
  leave(id)
  redis.call('ZADD', place_key(place), score, id)
  if place == 'ready' then join_lane(id, score) end
  set(id, 'place', place, 'updated', now)
  if place ~= 'sent' then mark_changed(id) end -- It was queued, and still is.
end

-- The claims that the history has filed under a key. See history.py for how its index is spelt.
local function filed_under(history_key)
  local shard = key('history:' .. tonumber(history_key:sub(1, 4), 16) % 8192)
  local start = history_key:sub(5):gsub('..', function(hex) return string.char(tonumber(hex, 16)) end)
  local ids = {}
  for i, member in ipairs(redis.call('ZRANGE', shard, '[' .. start, '(' .. start .. '\255', 'BYLEX')) do
    local sequence_at = #start + 2 + member:byte(#start + 1)
    ids[i] = member:sub(sequence_at + 1 + member:byte(sequence_at))
  end
  return ids
end

-- Tells the running totals to read a claim's versions again. One that has none left needs no note:
-- they miss it in the index.
local function note_refiled(id)
  if redis.call('EXISTS', key('charges:' .. id)) == 0 then return redis.call('ZREM', key('refiled'), id) end
  redis.call('ZADD', key('refiled'), redis.call('INCR', key('refilings')), id)
end

-- A withdrawn claim keeps its versions, so that it can come back with its seniority.
local function hide_from_history(id, is_hidden)
  local charges = key('charges:' .. id)
  local changed = is_hidden and redis.call('HSET', charges, 'withdrawn', 1) or redis.call('HDEL', charges, 'withdrawn')
  if changed == 1 then note_refiled(id) end
end

-- Takes a claim out of the history. Its members of the index are the arguments from a place on.
local function unfile(id, members_from)
  for i = members_from, #ARGV, 2 do redis.call('ZREM', ARGV[i], ARGV[i + 1]) end
  redis.call('DEL', key('charges:' .. id))
  note_refiled(id)
end

-- Drops a claim, here and in the archive, and notes how far the streams may hold it: see
-- erasure/streams.py. The revision counter stays, so that no revision is ever published twice, and
-- `discarded` keeps a worker that is behind from filing the claim's entries again.
local function drop(id, members_from)
  local entry, revision = get(id, 'entry', 'revision')
  leave(id)
  redis.call('ZREM', key('open'), id)
  if redis.call('GET', key('on-trial')) == id then redis.call('DEL', key('on-trial')) end
  keep_only(id, 'format', 'entry', 'revision')
  unfile(id, members_from)
  set(id, 'discarded', entry, 'purged', mark_changed(id))
  for _, stream in ipairs(revision and {'failed', 'results'} or {'failed'}) do
    local last = redis.call('XREVRANGE', key(stream), '+', '-', 'COUNT', 1)[1]
    if last then redis.call('SADD', key(stream .. ':to-retract'), last[1] .. ' ' .. id) end
  end
end

-- Forgets a finished claim, here and in the archive.
local function expire(id)
  leave(id)
  keep_identity_and(id)
  set(id, 'purged', mark_changed(id))
end

-- Where a file store is in use, the receipt's file is deleted afterwards, by a worker from `due` on.
local function forget_receipt(sha256, due)
  redis.call('UNLINK', key('receipt:' .. sha256))
  redis.call('ZREM', key('receipts'), sha256)
  if redis.call('EXISTS', key('files')) == 1 then redis.call('ZADD', key('receipts-to-delete'), due, sha256) end
end

-- Two lost leases make a claim a suspect. Suspects run one at a time, so that a claim which kills
-- its worker stops taking the same neighbours along.
local function requeue(id)
  local since, crashes = get(id, 'since', 'crashes')
  move(id, tonumber(crashes or 0) >= 2 and 'suspect' or 'ready', since)
end

local function reopen(id, cause, since, lane)
  leave(id)
  unset(id, 'crashes', 'outages', 'error', 'code', 'reply')
  set(id, 'cause', cause, 'since', since, 'lane', lane)
  redis.call('ZADD', key('open'), since, id)
  requeue(id)
end

local function close(id, place)
  move(id, place, now)
  redis.call('ZREM', key('open'), id)
end

local function note_spelling(engagement)
  redis.call('HSETNX', key('terms-spellings'), engagement:upper(), engagement)
end

-- The id under which an engagement is registered, if that differs only in letter case.
local function as_registered(engagement)
  if redis.call('HEXISTS', key('terms'), engagement) == 1 then return engagement end
  return redis.call('HGET', key('terms-spellings'), engagement:upper()) or engagement
end

local function terms_version(engagement)
  return redis.call('HGET', key('terms-versions'), as_registered(engagement)) or ''
end

-- A claim with no result is listed under the client of its registered terms, as a result would be.
local function take_client_from_terms(id, engagement)
  local terms = redis.call('HGET', key('terms'), engagement)
  local client = terms and cjson.decode(terms).client
  if type(client) == 'string' then set(id, 'client', client) end
end

-- Runs `write` if the lease still holds and the terms are still those that the task saw.
-- Returns 1 if the outcome stands, 0 if it was superseded.
local function conclude(id, token, terms_seen, write)
  local held, concluded, engagement = get(id, 'token', 'concluded', 'engagement')
  if concluded == token then return 1 end
  if held ~= token then return 0 end
  if terms_version(engagement) ~= terms_seen then
    requeue(id)
    return 0
  end
  write(engagement)
  set(id, 'concluded', token)
  return 1
end
