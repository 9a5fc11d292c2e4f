-- Takes the journal past an archive's position. The entry is refused if it is past there already.
local milliseconds = tonumber(ARGV[1]:match('%d+'))
redis.pcall('XADD', key('journal'), string.format('%.0f-0', milliseconds + 1), 'restore', '')
