#!lua flags=allow-oom
-- Heads every script. A full Redis refuses new claims and wake-ups, but work that has been paid
-- for must still be recorded, hence allow-oom.
--
-- Lua does not roll back, so each script checks before its first write. Each is safe to repeat
-- after a lost reply, and treats payloads as opaque bytes.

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

local function first(place, until_score, count)
  return redis.call('ZRANGE', place_key(place), '-inf', until_score, 'BYSCORE', 'LIMIT', 0, count)
end

-- Puts a claim into the review lists and their totals, or takes it out. See review.py.
local function file_for_review(id, stored, is_entering)
  local listing = cjson.decode(stored)
  for _, scope in ipairs(listing.scopes) do
    for _, concern in ipairs(listing.concerns) do
      local list = key('review:' .. concern .. ':' .. scope)
      if is_entering then redis.call('ZADD', list, listing.rank, id) else redis.call('ZREM', list, id) end
    end
    local totals = key('review-totals:' .. scope)
    for name, number in pairs(listing.tallies) do
      local total = redis.call('HINCRBY', totals, name, is_entering and number or -number)
      if total == 0 then redis.call('HDEL', totals, name) end
    end
    if redis.call('EXISTS', totals) == 0 then
      redis.call('HDEL', key('review-clients'), scope)
    elseif is_entering and scope ~= '' then
      redis.call('HSET', key('review-clients'), scope, listing.client)
    end
  end
end

-- A claim is in one place at a time. Leaving a place revokes the lease and the reason for waiting.
local function leave(id)
  local place, engagement, listing = get(id, 'place', 'engagement', 'listing')
  if not place then return end
  if listing then file_for_review(id, listing, false) end
  redis.call('ZREM', place_key(place), id)
  if place == 'unregistered' then redis.call('SREM', key('awaiting:' .. engagement), id) end
  unset(id, 'place', 'token', 'reason', 'detail', 'listing')
end

local function move(id, place, score)
  leave(id)
  redis.call('ZADD', place_key(place), score, id)
  set(id, 'place', place, 'updated', now)
end

-- Two lost leases make a claim a suspect. Suspects run one at a time, so that a claim which kills
-- its worker stops taking the same neighbours along.
local function requeue(id)
  local since, crashes = get(id, 'since', 'crashes')
  move(id, tonumber(crashes or 0) >= 2 and 'suspect' or 'ready', since)
end

local function reopen(id, cause, since)
  unset(id, 'crashes', 'outages', 'error', 'code', 'reply')
  set(id, 'cause', cause, 'since', since)
  redis.call('ZADD', key('open'), since, id)
  requeue(id)
end

local function close(id, place)
  move(id, place, now)
  redis.call('ZREM', key('open'), id)
end

local function unlist_sent(id)
  local sender = get(id, 'sender')
  if sender then redis.call('ZREM', key('sent-by:' .. sender), id) end
end

local function terms_version(engagement)
  return redis.call('HGET', key('terms-versions'), engagement) or ''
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

local function is_before(entry, other)
  local ms, sequence = entry:match('(%d+)-(%d+)')
  local other_ms, other_sequence = other:match('(%d+)-(%d+)')
  if ms ~= other_ms then return tonumber(ms) < tonumber(other_ms) end
  return tonumber(sequence) < tonumber(other_sequence)
end
