-- Hands a leased claim back, without counting it as a crash.
local id, token = unpack(ARGV)
if get(id, 'token') == token then requeue(id) end
