"""Threads that share a round trip each get their own reply, or their own error."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from adapters.redis.grouping import GroupedRequests
from tests.support.service import eventually


def asked_behind_a_slow_group(reply_to, requests):
    """The groups that were sent, and a future for each request."""
    groups, go_on = [], threading.Event()

    def send(group):
        groups.append(sorted(group))
        go_on.wait(10)
        return [0] if group == [0] else [reply_to(each) for each in group]

    grouped = GroupedRequests(send)
    with ThreadPoolExecutor(len(requests) + 1) as threads:
        threads.submit(grouped.ask, 0)
        eventually(lambda: groups)
        asked = [threads.submit(grouped.ask, each) for each in requests]
        eventually(lambda: len(grouped._requests) == len(requests))
        go_on.set()
    assert grouped.ask(0) == 0
    return groups[:-1], asked


def test_requests_that_wait_go_together_and_an_error_reaches_only_its_asker():
    groups, (one, two, three) = asked_behind_a_slow_group(
        lambda x: ValueError("two") if x == 2 else 10 * x, [1, 2, 3]
    )

    assert groups == [[0], [1, 2, 3]]
    assert (one.result(), three.result()) == (10, 30)
    with pytest.raises(ValueError, match="two"):
        two.result()


def test_a_group_that_cannot_be_sent_fails_for_all_of_it_and_the_next_goes_on():
    def cut_off(_):
        raise ConnectionError

    _, asked = asked_behind_a_slow_group(cut_off, [1, 2])

    assert [type(each.exception()) for each in asked] == [ConnectionError] * 2
