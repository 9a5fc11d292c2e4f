"""The two kinds of Prometheus rule, and the file that holds them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import yaml

RUNBOOK = "docs/operator/runbook.md"


@dataclass(frozen=True, slots=True, kw_only=True)
class Alarm:
    name: str
    expr: str
    hold: str
    severity: Literal["critical", "warning", "info"]
    summary: str
    description: str

    def stated(self) -> dict[str, object]:
        return {
            "alert": self.name,
            "expr": self.expr,
            "for": self.hold,
            "labels": {"severity": self.severity},
            "annotations": {
                "summary": self.summary,
                "description": self.description,
                "runbook_url": f"{RUNBOOK}#{self.name.lower()}",
            },
        }


@dataclass(frozen=True, slots=True)
class Recording:
    name: str
    expr: str
    labels: dict[str, str] = field(default_factory=dict)

    def stated(self) -> dict[str, object]:
        labels = {"labels": dict(self.labels)} if self.labels else {}
        return {"record": self.name, **labels, "expr": self.expr}


def rule_file(group: str, rules: Iterable[Alarm | Recording], *, written_by: str) -> str:
    """One group, so that each rule sees what the rules above it have just recorded."""
    document = {"groups": [{"name": group, "rules": [rule.stated() for rule in rules]}]}
    body = yaml.safe_dump(document, sort_keys=False, width=math.inf)
    return f"# Written by `{written_by}`. Do not edit.\n{body}"


def with_manifest(path: Path, rules: str) -> dict[Path, str]:
    """A rule file, and beside it the same rules as the Prometheus Operator takes them."""
    heading, spec = rules.partition("\n")[0], yaml.safe_load(rules)
    manifest = {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "PrometheusRule",
        "metadata": {"name": spec["groups"][0]["name"]},
        "spec": spec,
    }
    body = yaml.safe_dump(manifest, sort_keys=False, width=math.inf)
    return {path: rules, path.with_suffix(".kubernetes.yaml"): f"{heading}\n{body}"}
