-- Forgets receipts now. The caller has `seconds` to delete their files before a worker does.
local seconds = tonumber(ARGV[1])
for i = 2, #ARGV do forget_receipt(ARGV[i], now + seconds) end
