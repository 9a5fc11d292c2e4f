"""The dashboards as the JSON files that Grafana loads."""

from pathlib import Path

from monitoring.dashboards.health import service_health
from monitoring.dashboards.model import model_cost_and_drift
from policy.extras import from_extra

with from_extra("evals"):
    from grafana_foundation_sdk.cog.encoder import JSONEncoder

FOLDER = Path(__file__).parents[2] / "deploy" / "grafana" / "dashboards"


def render() -> dict[str, str]:
    """Each file's text, by its name."""
    encoder = JSONEncoder(indent=2, sort_keys=True)
    boards = service_health(), model_cost_and_drift()
    return {f"{board.uid}.json": encoder.encode(board) + "\n" for board in boards}
