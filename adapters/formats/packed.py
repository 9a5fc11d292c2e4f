"""Holding a large file's rows and lines. As Python objects they take many times the file's size."""

import pickle
import zlib
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

_BLOCK = 256


class Packed(Generic[T]):
    """A list, compressed in blocks, to add to and go through. Its items must not be changed."""

    __slots__ = ("_blocks", "_length", "_loose")

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._blocks: list[bytes] = []
        self._loose: list[T] = []
        self._length = 0
        for item in items:
            self.append(item)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        for block in self._blocks:
            yield from pickle.loads(zlib.decompress(block))  # Only what `pack` wrote.
        yield from self._loose

    def append(self, item: T) -> None:
        self._loose.append(item)
        self._length += 1
        if len(self._loose) >= _BLOCK:
            self.pack()

    def pack(self) -> None:
        """Without waiting for a full block."""
        if self._loose:
            self._blocks.append(zlib.compress(pickle.dumps(self._loose), level=1))
            self._loose = []
