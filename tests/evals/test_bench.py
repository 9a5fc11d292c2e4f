"""The benchmarks run, and judge a figure rightly. No test here depends on speed."""

import pytest

from evals.bench import backlog, board, crowding, history, in_flight, reader, throughput
from evals.bench.figures import AtLeast, AtMost, Measurement, Under, print_figures
from evals.bench.terms import rows, what_if


@pytest.mark.parametrize(
    ("figure", "printed"),
    [
        (Measurement("rate", 1000, AtLeast(1000)), "rate 1,000 at least 1,000 met"),
        (Measurement("rate", 999, AtLeast(1000)), "rate 999 at least 1,000 MISSED"),
        (Measurement("load", 0.25, Under(1)), "load 0.25 under 1 met"),
        (Measurement("load", 1, Under(1)), "load 1 under 1 MISSED"),
        (Measurement("errors", 0), "errors 0"),
    ],
)
def test_a_figure_is_printed_beside_its_target(figure, printed, capsys):
    print_figures([figure])

    assert printed.split() in [row.split() for row in capsys.readouterr().out.splitlines()]


@pytest.mark.heavy
def test_both_readers_are_measured_in_one_run():
    figures = {figure.name: figure for figure in reader.measure(runs=1)}

    assert figures["distinct lines, each read once"].value > 2000
    assert figures["embedded: lines a second, CPU"].target == AtLeast(1000)
    assert figures["columns: lines a second, wall"].value > 0


@pytest.mark.heavy
def test_the_service_benchmarks_run():
    figures = [*throughput.measure(count=50, rounds=1), *backlog.measure(short=100, long=1000)]

    assert all(figure.value > 0 for figure in figures)
    flow = in_flight.steady_flow(4, warm_up=4, count=8)
    assert flow.claims_a_second > 0
    assert flow.processor_ms_a_claim["workers"] > 0


@pytest.mark.heavy
def test_the_board_is_measured_at_two_sizes():
    figures = list(board.measure(few=20, many=200, requests=3))

    assert [figure.target for figure in figures if figure.target] == [Under(2)] * 5
    assert all(figure.value > 0 for figure in figures)


@pytest.mark.heavy
def test_the_history_benchmark_finds_something_in_each_history(monkeypatch):
    monkeypatch.setattr(history, "configure_logging", lambda _level: None)
    figures = list(history.measure(few=300, many=600, probes=30))

    assert [figure.target for figure in figures if figure.target] == [Under(1.5), AtMost(1.5)]
    assert all(figure.value > 0 for figure in figures)


@pytest.mark.heavy
def test_crowding_is_measured_in_time_and_in_output():
    figures = list(crowding.measure(claims=30))

    assert [figure.target for figure in figures if figure.target] == [AtMost(15), AtMost(12)] * 2
    assert all(figure.value > 0 for figure in figures if figure.target)


@pytest.mark.heavy
def test_conditional_terms_and_what_if_are_measured(monkeypatch):
    monkeypatch.setattr(what_if, "configure_logging", lambda _level: None)
    figures = [*rows.measure(claims=10), *what_if.measure(claims=20)]

    assert [figure.target for figure in figures if figure.target] == [AtMost(1.2)] * 4 + [Under(1)]
    assert all(figure.value > 0 for figure in figures)
