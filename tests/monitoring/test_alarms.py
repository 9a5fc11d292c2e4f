import re
import subprocess
from pathlib import Path

import pytest
import yaml

from adapters.programs import program
from monitoring.alarms.__main__ import rule_files
from monitoring.alarms.drift import band_rules
from monitoring.bands import Baseline, ReaderVersion

ROOT = Path(__file__).parents[2]
RULES = ROOT / "deploy" / "prometheus"
RULE_TESTS = sorted((RULES / "tests").glob("*.test.yml"))


def alarms_in(*paths):
    groups = (group for path in paths for group in yaml.safe_load(path.read_text())["groups"])
    return {rule["alert"]: rule for group in groups for rule in group["rules"] if "alert" in rule}


def promtool(*arguments):
    command = [program("promtool", "prometheus"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def alarms():
    return alarms_in(*(path for path in rule_files(RULES) if path.suffix == ".yml"))


def test_the_committed_rules_are_current():
    files = rule_files(RULES)

    assert {RULES / "alarms.yml", RULES / "bands.yml"} <= files.keys()
    for path, text in files.items():
        assert path.read_text() == text, "run `python -m monitoring.alarms`"


@pytest.mark.heavy
@pytest.mark.parametrize("path", RULE_TESTS, ids=lambda path: path.name)
def test_alarms_fire_on_their_faults_and_are_quiet_otherwise(path):
    promtool("test", "rules", path)


@pytest.mark.heavy
def test_any_model_name_gives_rules_that_load(tmp_path):
    shipped = Baseline.model_validate_json((RULES / "bands.json").read_bytes())
    odd = ReaderVersion(reader="openai", model='C:\\m\\"é😀" {{ x }}\n#: ', prompt_version=None)
    path = tmp_path / "bands.yml"
    path.write_text(band_rules(shipped.model_copy(update={"holds_for": odd})), "utf-8")

    promtool("check", "rules", path)


def test_every_alarm_has_a_firing_and_a_quiet_case(alarms):
    firing, quiet = set(), set()
    for case in (case for path in RULE_TESTS for case in yaml.safe_load(path.read_text())["tests"]):
        for check in case["promql_expr_test"]:
            if 'alertstate="firing"' in check["expr"]:
                firing.update(sample["labels"].split('"')[1] for sample in check["exp_samples"])
        quiet.update(x["alertname"] for x in case.get("alert_rule_test", ()) if not x["exp_alerts"])

    assert firing == quiet == alarms.keys()


def test_each_alarm_links_to_its_own_section_of_the_runbook(alarms):
    sections = re.findall(
        r"^## (\w+)$", (ROOT / "docs/operator/runbook.md").read_text(), re.MULTILINE
    )

    assert sorted(sections) == sorted(alarms)
    for name, alarm in alarms.items():
        assert alarm["annotations"]["runbook_url"] == f"docs/operator/runbook.md#{name.lower()}"


def test_the_manual_gives_each_alarms_hold_period_and_severity(alarms):
    manual = (ROOT / "docs/operator/alarms.md").read_text().splitlines()

    for name, alarm in alarms.items():
        [row] = (line for line in manual if line.startswith(f"| [`{name}`]"))
        assert row.endswith(f"| {alarm['for']} | {alarm['labels']['severity']} |")
