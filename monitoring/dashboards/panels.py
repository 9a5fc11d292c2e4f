"""The few kinds of panel that the dashboards use, and their place on the grid."""

from collections.abc import Mapping, Sequence
from itertools import count
from string import ascii_uppercase
from typing import TypeVar

from monitoring.dashboards import queries
from monitoring.metrics import PREFIX
from policy.extras import from_extra

with from_extra("evals"):
    from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
    from grafana_foundation_sdk.models import common as style
    from grafana_foundation_sdk.models import dashboard as model

NOT_MEASURED = "not measured"

Panel = stat.Panel | timeseries.Panel
Queries = Mapping[str, str]
"""PromQL by its legend."""

_AnyPanel = TypeVar("_AnyPanel", stat.Panel, timeseries.Panel)
_DATASOURCE = model.DataSourceRef("prometheus", "prometheus")
_GRID_WIDTH = 24


def figure(
    title: str,
    description: str,
    shown: str | Queries,
    unit: str = "short",
    *,
    colours: Mapping[float, str] | None = None,
    words: Mapping[int, str] | None = None,
    absent: str = NOT_MEASURED,
) -> stat.Panel:
    """The value now. Each of `colours` holds from its key upwards; `words` replace values."""
    named = not isinstance(shown, str)
    steps = [model.Threshold(start, colour) for start, colour in (colours or {}).items()]
    panel = (
        _described(stat.Panel(), title, description, unit)
        .height(4)
        .no_value(absent)
        .graph_mode(style.BigValueGraphMode.NONE)
        .text_mode(style.BigValueTextMode.VALUE_AND_NAME if named else style.BigValueTextMode.VALUE)
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
        .thresholds(
            dashboard.ThresholdsConfig()
            .mode(model.ThresholdsMode.ABSOLUTE)
            .steps([model.Threshold(None, "text"), *steps])
        )
    )
    if words:
        texts = {str(value): model.ValueMappingResult(text) for value, text in words.items()}
        panel.mappings([model.ValueMap(texts)])
    # Over a range, the last value that there was would pass for the present one.
    for target in _targets({title: shown} if isinstance(shown, str) else shown):
        panel.with_target(target.instant())
    return panel


def graph(
    title: str, description: str, shown: Queries, unit: str = "short", *, absent: str = NOT_MEASURED
) -> timeseries.Panel:
    panel = (
        _described(timeseries.Panel(), title, description, unit)
        .height(8)
        .no_value(absent)
        .min(0)
        .legend(
            common.VizLegendOptions()
            .show_legend(True)
            .display_mode(style.LegendDisplayMode.LIST)
            .placement(style.LegendPlacement.BOTTOM)
        )
        .tooltip(
            common.VizTooltipOptions()
            .mode(style.TooltipDisplayMode.MULTI)
            .sort(style.SortOrder.DESCENDING)
        )
    )
    for target in _targets(shown):
        panel.with_target(target.range())
    return panel


def banded(title: str, description: str, band: str, unit: str) -> timeseries.Panel:
    """What the alarm sees, over the shaded band that it allows."""
    shown = {part: queries.band(part, band) for part in ("observed", "low", "high")}
    edge = {
        "color": {"mode": "fixed", "fixedColor": "green"},
        "custom.lineStyle": {"fill": "dash", "dash": [10, 10]},
        "custom.showPoints": "never",
    }
    styles: dict[str, Mapping[str, object]] = {
        "observed": {"color": {"mode": "fixed", "fixedColor": "blue"}, "custom.lineWidth": 2},
        "low": edge,
        "high": edge | {"custom.fillBelowTo": "low", "custom.fillOpacity": 12},
    }
    panel = graph(title, f"{description} No shading: no band holds for this reader.", shown, unit)
    for part, properties in styles.items():
        panel.override_by_name(part, [model.DynamicConfigValue(*p) for p in properties.items()])
    return panel


def board(
    name: str, title: str, description: str, sections: Mapping[str, Sequence[Sequence[Panel]]]
) -> model.Dashboard:
    """Each section is a heading over lines of panels, which share the width equally."""
    siblings = dashboard.DashboardLink("Dashboards").type(model.DashboardLinkType.DASHBOARDS)
    built = (
        dashboard.Dashboard(title)
        .uid(f"{PREFIX}-{name}")
        .description(description)
        .tags([PREFIX])
        .link(siblings.tags([PREFIX]).keep_time(True))
        .time("now-6h", "now")
        .timezone("utc")  # The budget's day is UTC's.
        .refresh("30s")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .readonly()
    )
    ids = count(1)
    for heading, lines in sections.items():
        built.with_row(dashboard.Row(heading).id(next(ids)))
        for line in lines:
            for panel in line:
                built.with_panel(panel.id(next(ids)).span(_GRID_WIDTH // len(line)))
    return built.build()


def _described(panel: _AnyPanel, title: str, description: str, unit: str) -> _AnyPanel:
    return panel.title(title).description(description).unit(unit).datasource(_DATASOURCE)


def _targets(shown: Queries) -> list[prometheus.Dataquery]:
    return [
        prometheus.Dataquery().ref_id(letter).legend_format(legend).expr(expression)
        for letter, (legend, expression) in zip(ascii_uppercase, shown.items(), strict=False)
    ]
