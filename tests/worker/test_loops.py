import pytest
from kombu.exceptions import BatchPublishError, OperationalError
from redis import OutOfMemoryError
from structlog.testing import capture_logs

from tests.support.service import eventually
from worker.loops import Loop


@pytest.mark.parametrize(
    ("error", "event"),
    [
        (OutOfMemoryError, "redis.unavailable"),
        (OperationalError, "redis.unavailable"),
        (BatchPublishError, "redis.unavailable"),
        (ZeroDivisionError, "loop.crashed"),
    ],
)
def test_a_loop_tells_an_outage_from_a_bug_and_survives_both(error, event):
    errors = [error("scripted")]

    def step():
        if errors:
            raise errors.pop()

    loop = Loop("scheduler", step, 60)
    with capture_logs() as logs:
        loop.start()
        eventually(lambda: len(logs) == 2)
        loop.stop()
        loop.join()

    assert [each["event"] for each in logs] == [event, "loop.recovered"]
