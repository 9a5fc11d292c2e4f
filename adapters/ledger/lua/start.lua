-- Leases a queued claim and returns all that checking it needs. A stale wake-up gets nothing.
local id, token, lease = ARGV[1], ARGV[2], tonumber(ARGV[3])
local place, held, engagement = get(id, 'place', 'token', 'engagement')

if held ~= token then
  if place ~= 'sent' and place ~= 'ready' then return false end
  if place == 'sent' then
    redis.call('SET', key('last-started'), redis.call('ZSCORE', place_key('sent'), id))
  end
  move(id, 'running', now + lease)
  engagement = as_registered(engagement)
  set(id, 'token', token, 'engagement', engagement)
end

local answers_and_marks = {}
for _, entry in ipairs(redis.call('LRANGE', key('log:' .. id), 0, -1)) do
  local kind = cjson.decode(entry).kind
  if kind == 'answer' or kind == 'mark' then table.insert(answers_and_marks, entry) end
end

local payload, fault, cause, version, revision, crashes, since, as_of, rates, cooled = get(
  id, 'payload', 'fault', 'cause', 'version', 'revision', 'crashes', 'since', 'as_of', 'rates', 'cooled')
return {
  fault or '', cause, tostring(now - since), payload or '', tonumber(version), tonumber(revision or 0) + 1,
  tonumber(crashes or 0), redis.call('HGET', key('terms'), engagement) or '', terms_version(engagement),
  answers_and_marks, as_of, rates or '[]', cooled and 1 or 0,
}
