"""What a scripted model says of a client's documents."""

import json

from evals.provider import raw_text


def figure(passage, printed, unit="money", role="limit"):
    return {"role": role, "passage": passage, "printed": printed, "unit": unit, "currency": ""}


def cap(passage, quote, printed, *, printed_in=None, money="money", **keys):
    limit = figure(printed_in or passage, printed, money)
    statement = {"kind": "cap", "categories": ["hotel"], "unit": "night", "figures": [limit]}
    return {"passage": passage, "quote": quote, "statements": [statement | keys]}


def clauses(*reported):
    return raw_text(json.dumps({"clauses": reported}))


def data_of(request, turn=0):
    return json.loads([x for x in request["messages"] if x["role"] == "user"][turn]["content"])
