"""A sum of tables that is thread-safe, and safe in signal handlers and forked child processes.

Tables are immutable, and appending to a list, copying it and replacing a slice of it are each
atomic. So a copy of the list always holds complete batches, each exactly once. Only merges must
not overlap.

Threads queue on a lock to merge, which bounds the memory. The main thread does not queue, because a
signal handler can interrupt it anywhere and then wait for the other threads. A caller that still
finds a merge in progress sums a copy of the list, so at most two threads are summing at a time.
"""

import os
from threading import Lock, RLock, get_ident, main_thread

from .contingency_table import ContingencyTable, sum_tables

_TABLE_OVERHEAD = 32  # the memory of an additional table object, measured in entries
_MIN_PENDING_ENTRIES = 1 << 16


class TableAccumulator:
    def __init__(self) -> None:
        self._tables: list[ContingencyTable] = []  # the merged sum, then the pending tables
        self._pending_entry_count = 0  # a data race on this only shifts the next merge
        # By process id, because a forked child can inherit a lock in the held state.
        self._locks: dict[int, tuple[RLock, Lock]] = {}

    def add_table(self, table: ContingencyTable) -> None:
        """Add `table`. Any merge runs first, so that `table` is not added if the merge raises."""
        self._merge_if_needed()
        self._pending_entry_count += (
            len(table.entries.counts) + _TABLE_OVERHEAD if self._tables else 0
        )
        self._tables.append(table)

    def _merge_if_needed(self) -> None:
        if self._needs_merge():
            with self._get_locks()[0]:
                if self._needs_merge():  # another thread may have merged while this one waited
                    self.compute_total()

    def _needs_merge(self) -> bool:
        """Merge only when the pending entries outnumber the sum's, for amortized constant time."""
        return self._pending_entry_count > _MIN_PENDING_ENTRIES and self._pending_entry_count > len(
            self._tables[0].entries.counts
        )

    def _get_locks(self) -> tuple[RLock, Lock]:
        """Return the lock to queue on, and the lock that is held during a merge.

        The main thread gets a new queue lock at each call, so it never waits.
        """
        queue_lock, merge_lock = self._locks.setdefault(os.getpid(), (RLock(), Lock()))
        return RLock() if get_ident() == main_thread().ident else queue_lock, merge_lock

    def compute_total(self) -> ContingencyTable:
        if len(self._tables) < 2:
            return sum_tables(self._tables.copy())
        queue_lock, merge_lock = self._get_locks()
        with queue_lock:
            if merge_lock.locked():
                total = sum_tables(self._tables.copy())
            else:
                with merge_lock:
                    tables = self._tables.copy()
                    total = sum_tables(tables)
                    self._tables[: len(tables)] = [total]
            self._pending_entry_count = 0
        return total

    def copy(self) -> "TableAccumulator":
        self._merge_if_needed()  # or every copy would repeat that merge
        copy = TableAccumulator()
        copy._tables, copy._pending_entry_count = self._tables.copy(), self._pending_entry_count
        return copy
