import sys

import pytest

from evals.bench.oversized import CASES

LIGHT = ("file size", "workbook, ratio")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces an address-space cap")
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in LIGHT else pytest.mark.heavy) for name in CASES]
)
def test_input_past_a_limit_is_refused_by_name_within_1_gb(name, tmp_path):
    case = CASES[name]
    assert case.named in case.refusal(case.write(tmp_path))
