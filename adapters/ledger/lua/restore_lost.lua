-- For a claim that Redis forgot and an older archive lacks. With a failure, its content is gone: it
-- is listed as failed, and the same content will not be taken for a repeat. Otherwise it runs again.
local id, cause, code, failure = unpack(ARGV)
if failure == '' then
  set(id, 'as_of', get(id, 'entry'))
  return reopen(id, cause, now, cause)
end
set(id, 'digest', 'lost', 'code', code, 'error', failure)
add_to_log(id, {kind = 'failure', data = failure})
close(id, 'failed')
