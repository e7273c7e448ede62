"""Reading a stream of events, bounded in bytes as well as in number: one event may be a megabyte."""

from upperhand.store.core import records
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.scripts import Script

PAGE_BYTES = 4 * 2**20

# Redis cannot tell an entry's size without reading it, so they are read a few at a time.
_READ = Script("""#!lua flags=no-writes
local start, wanted, room = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local found, count = {0}, 0
while count < wanted do
  local entries = redis.call('XRANGE', KEYS[1], start, '+', 'COUNT', math.min(16, wanted - count))
  if #entries == 0 then break end
  for _, entry in ipairs(entries) do
    local fields, format, event = entry[2], 0, ''
    for at = 1, #fields, 2 do
      if fields[at] == 'event' then event = fields[at + 1] end
      if fields[at] == 'format' then format = tonumber(fields[at + 1]) end
    end
    room = room - #event
    if room < 0 and count > 0 then return found end
    count = count + 1
    found[1], found[count + 1] = math.max(found[1], format), event
  end
  start = '(' .. entries[#entries][1]
end
return found
""")


async def read_sealed(
    redis: AsyncRedis, stream: str, after: int, limit: int, most_bytes: int = PAGE_BYTES
) -> list[bytes]:
    """Up to `limit` events after `after`: as many as fit in `most_bytes`, and one at least."""
    newest_format, *sealed = await _READ(redis, [stream], [f"{after + 1}-0", limit, most_bytes])
    records.check_format(newest_format)
    return list(sealed)
