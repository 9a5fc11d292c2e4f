"""YAML read without guessing types: `0123`, `no` and `280.10` reach the models as written."""

import re
from typing import Any

import yaml

from adapters.parsing.json_spans import TERMS_TABLES
from adapters.parsing.strict_json import MOST_DEPTH, TOO_DEEP
from policy.errors import CheckError, ErrorCode

_NULLS = frozenset({"null", "Null", "NULL", "~"})
# Text copied from a web page has no-break spaces, which YAML does not take for spaces.
_LAYOUT_SPACE = re.compile(r"^[ \xa0]+|(?<=[:-])\xa0+", re.MULTILINE)
_MERGE_KEY = "<<"
# Under it, a key with nothing after it still turns its check on.
_CHECKS_KEY = "audit"
# Room for many engagements to share one schedule, but not for aliases of aliases to multiply.
_VALUES_PER_CHARACTER = 20


def load_yaml(text: str, file_name: str) -> list[Any]:
    """Each document's data. Rows of the terms' tables gain a `source`."""
    text = _LAYOUT_SPACE.sub(lambda found: " " * len(found[0]), text)
    builder = _Builder(text, file_name)
    try:
        nodes = yaml.compose_all(text, Loader=yaml.BaseLoader)
        return [builder.build(node) for node in nodes if not _is_empty(node)]
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        message = f"not valid YAML: {error.problem}"
        raise CheckError(ErrorCode.MALFORMED, message, path=place) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        message = f"not valid YAML: {str(error).splitlines()[0]}"
        raise CheckError(ErrorCode.MALFORMED, message) from None
    except RecursionError:
        raise CheckError(ErrorCode.MALFORMED, TOO_DEEP) from None


class _Builder:
    def __init__(self, text: str, file_name: str) -> None:
        self._text = text
        self._file_name = file_name
        self._values_left = _VALUES_PER_CHARACTER * len(text)

    def build(self, node: yaml.Node, depth: int = 0) -> Any:
        self._values_left -= 1
        if self._values_left < 0:
            raise _malformed(node, "aliases expand to too many values")
        if depth > MOST_DEPTH:
            raise _malformed(node, TOO_DEEP)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, depth + 1) for item in node.value]
        return None if _is_plain(node) and node.value in _NULLS else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _malformed(key, "a key must be text")
            if key.value in seen:
                raise _malformed(key, f"the key {key.value!r:.60} appears more than once")
            seen.add(key.value)
            # "cap:" with nothing after it is a forgotten cap, not a statement that there is none.
            if _is_empty(value):
                continue
            members[key.value] = self.build(value, depth)
            if key.value in TERMS_TABLES and isinstance(value, yaml.SequenceNode):
                self._cite(members[key.value], value.value)
            if key.value == _CHECKS_KEY and isinstance(value, yaml.MappingNode):
                members[key.value] |= {name.value: {} for name, x in value.value if _is_empty(x)}
        return _merged(members, node)

    def _cite(self, rows: list[Any], nodes: list[yaml.Node]) -> None:
        for row, node in zip(rows, nodes, strict=True):
            if isinstance(row, dict) and row.get("source") is None:
                row["source"] = {
                    "place": f"{self._file_name}:{node.start_mark.line + 1}",
                    "text": self._text[node.start_mark.index : node.end_mark.index].rstrip(),
                }


def _merged(members: dict[str, Any], node: yaml.Node) -> dict[str, Any]:
    bases = members.pop(_MERGE_KEY, [])
    for base in bases if isinstance(bases, list) else [bases]:
        if not isinstance(base, dict):
            raise _malformed(node, f"{_MERGE_KEY} needs a mapping to merge")
        members = base | members
    return members


def _is_plain(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _is_empty(node: yaml.Node) -> bool:
    return _is_plain(node) and not node.value


def _malformed(node: yaml.Node, message: str) -> CheckError:
    return CheckError(ErrorCode.MALFORMED, message, path=f"line {node.start_mark.line + 1}")
