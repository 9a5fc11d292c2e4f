"""Looking for a name in everything that is stored, without the product's help."""

import re
import zlib
from contextlib import suppress

from sqlalchemy import inspect

_READS = {
    b"string": lambda redis, key: redis.get(key),
    b"hash": lambda redis, key: [*map(_unpacked, sum(redis.hgetall(key).items(), ()))],
    b"list": lambda redis, key: redis.lrange(key, 0, -1),
    b"set": lambda redis, key: redis.smembers(key),
    b"zset": lambda redis, key: redis.zrange(key, 0, -1),
    b"stream": lambda redis, key: redis.xrange(key),
}


def traces(store, pattern, *folders):
    """The keys, tables and files that match. The archive is taken as it stands."""
    stored = {}
    for key in store.redis.scan_iter():
        stored[key.decode()] = repr((key, _READS[store.redis.type(key)](store.redis, key)))
    database = store.archiver.database()
    with database.reading() as archive:
        for table in inspect(archive).get_table_names():
            stored[table] = repr([*map(tuple, archive.exec_driver_sql(f"SELECT * FROM {table}"))])
    for folder in (*folders, *([database.file.parent] if database.file else [])):
        for file in folder.rglob("*"):
            # Closing SQLite's -shm here would drop this process's locks; it holds no content.
            if file.is_file() and not file.name.endswith("-shm"):
                stored[str(file)] = file.name + file.read_bytes().decode("latin-1")
    return sorted(x for x, text in stored.items() if re.search(pattern, text, re.IGNORECASE))


def _unpacked(value):
    with suppress(zlib.error):
        return zlib.decompress(value)
    return value
