"""Writes the rule files in `deploy/prometheus` again, from the code and the measured bands."""

from pathlib import Path

from monitoring.alarms.drift import band_rules
from monitoring.alarms.fixed import fixed_rules
from monitoring.alarms.rules import with_manifest
from monitoring.bands import Baseline


def rule_files(directory: Path) -> dict[Path, str]:
    files = with_manifest(directory / "alarms.yml", fixed_rules())
    for measured in directory.rglob("*bands.json"):
        baseline = Baseline.model_validate_json(measured.read_bytes())
        path, rules = measured.with_suffix(".yml"), band_rules(baseline)
        is_deployed = measured.parent == directory
        files |= with_manifest(path, rules) if is_deployed else {path: rules}
    return files


if __name__ == "__main__":
    for path, text in rule_files(Path(__file__).parents[2] / "deploy" / "prometheus").items():
        path.write_text(text, "utf-8")
