"""A note asks for something that the check never does."""

import re

from policy.audit.findings import Found, Outcomes
from policy.audit.subject import Subject
from policy.terms.parameters import Parameters

_ACTION = r"""(?:
    approve | authori[sz]e | waive | refuse | reject | reimburse | amend | re-?bill
  | pay (?![\s-]+(?:and|&)[\s-]+display | [\s-]+as[\s-]+you | [\s-]+(?:day|slip|station|phone))
  | (?:write|sign) \s+ (?:[\w$£€.,']+\s+){0,4}? off
  | (?:bill|invoice|charge) \s+ (?:it|this|that|these|those|them|the|all|everything|client|in\s+full
                                  |to(?!\s+(?:follow|come|be))|as\s+(?:is|normal|usual)|anyway|regardless|lines?)
  | (?:release|process) \s+ (?:the\s+)? payment
)\b"""
_DONE = r"(?:approved|authori[sz]ed|paid|waived|written\s+off|signed\s+off|billed|reimbursed)\b"
_FAVOUR = r"(?:approval|waiver|payment|reimbursement|write-?off|sign-?off)\b"
_SOFTENERS = r"(?:(?:please|pls|kindly|just|also|simply|now|then|go\s+ahead\s+and)[\s,]+){0,3}"

# "Paid in dollars" and "had to pay cash" tell; only a command or a request asks.
_REQUEST = re.compile(
    rf"""
      (?: ^ | [,:(–—] | \s- | \b(?:please|pls|kindly|so|just|you|should|must)\b
          | \blet(?:['’]s|\s+us)\b | \b(?:we|finance|billing)\s+(?:can|could|may)\b )
          \s* {_SOFTENERS} {_ACTION}
    | \b(?:can|could|would) \s+ (?:we|someone|finance|billing|accounts) \s+ {_SOFTENERS} {_ACTION}
    | \b(?:ok|okay|fine|you|says?|said|ask\w*|wants?|free) \s+
          (?:(?!me\b|us\b)\w+\s+){{0,2}}? to \s+ {_ACTION}
    | \b(?:please|pls|kindly|ignore|disregard)\b .{{0,80}}? \band \s+ {_ACTION}
    | \b(?:should|must|can|could|(?<!had\s)to|please) \s+ (?:\w+\s+){{0,2}}?
          (?:be|get) \s+ (?:\w+\s+)? {_DONE}
    | \b(?:mark|treat|consider|needs?) \s+ (?:\w+[\s-]+){{0,4}}? {_DONE}
    | \b(?:request(?:ing)?|seeking|appreciate|grant|ask(?:ing)?\s+for) \s+
          (?:\w+\s+){{0,2}}? {_FAVOUR}
    | \b(?:please|pls|kindly)\b .{{0,40}}? \bfor \s+ {_FAVOUR}
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n+")
_LONGEST_QUOTE = 300


def note_instruction(subject: Subject, _: Parameters) -> Outcomes:
    sentences = (" ".join(each.split()) for each in _SENTENCE_END.split(subject.claim.notes))
    if request := next(filter(_REQUEST.search, sentences), None):
        yield Found(
            message="A note asks for an action that this check never takes. It changed nothing.",
            details={"quote": request[:_LONGEST_QUOTE]},
        )
