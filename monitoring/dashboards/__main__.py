"""`python -m monitoring.dashboards` rewrites deploy/grafana/dashboards."""

from monitoring.dashboards.files import FOLDER, render

for name, text in render().items():
    (FOLDER / name).write_text(text, encoding="utf-8")
