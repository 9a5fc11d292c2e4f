"""`python -m monitoring.dashboards` rewrites deploy/grafana/dashboards."""

from monitoring.dashboards.files import FOLDER, render

if __name__ == "__main__":
    for name, text in render().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
