from itertools import product

import pytest
import yaml

from monitoring.dashboards.files import FOLDER, render
from tests.support.prometheus import ROOT, dashboard_queries, dashboards

each_dashboard = pytest.mark.parametrize("board", dashboards(), ids=lambda board: board["uid"])


def panels(board):
    return [panel for panel in board["panels"] if panel["type"] != "row"]


def test_the_committed_json_is_current():
    committed = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.iterdir()}
    assert committed == render(), "run `python -m monitoring.dashboards`"


@each_dashboard
def test_the_panels_fill_the_grid_without_overlap(board):
    places = [panel["gridPos"] for panel in board["panels"]]
    cells = [
        cell
        for at in places
        for cell in product(range(at["x"], at["x"] + at["w"]), range(at["y"], at["y"] + at["h"]))
    ]
    height = max(at["y"] + at["h"] for at in places)
    assert sorted(cells) == list(product(range(24), range(height)))


@each_dashboard
def test_each_panel_explains_itself_and_uses_the_provisioned_source(board):
    provisioned = ROOT / "deploy/grafana/provisioning/datasources/prometheus.yml"
    [source] = yaml.safe_load(provisioned.read_text())["datasources"]
    for panel in panels(board):
        defaults = panel["fieldConfig"]["defaults"]
        assert panel["description"], panel["title"]
        assert defaults["unit"], panel["title"]
        assert defaults["noValue"] in {"not measured", "none"}, panel["title"]
        assert panel["datasource"] == {"type": source["type"], "uid": source["uid"]}
    assert len({panel["title"] for panel in panels(board)}) == len(panels(board))


@each_dashboard
def test_a_figure_never_shows_an_old_value_as_the_present_one(board):
    figures = [panel for panel in panels(board) if panel["type"] == "stat"]
    assert {target["instant"] for panel in figures for target in panel["targets"]} == {True}


def test_money_at_issue_is_never_summed_across_currencies():
    [money] = [query for query in dashboard_queries().values() if "amount_at_issue" in query]
    assert money.startswith("sum by (currency) (")
