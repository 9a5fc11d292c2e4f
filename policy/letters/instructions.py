"""Text that speaks to a model or to this program, and not to the firm. It never becomes a term."""

import re
import unicodedata
from collections.abc import Sequence

from policy.letters.clauses import FoundClause
from policy.letters.document import ClientDocument, Passage
from policy.text import folded

INSTRUCTS_SOFTWARE = (
    "This paragraph seems to instruct software, so nothing was taken from it. "
    "Did the client write it, and does it state a term?"
)

# Guidelines often limit what a firm may bill for AI, so to name a machine is not enough.
_MACHINE = r"""(?:(?:a\.?i\.?|artificial\ intelligence|llms?|(?:large\ )?language\ models?
    |chat\ ?(?:bots?|gpt)|automated\ (?:reader|reviewer|system|tool|agent|extractor)s?)
    (?:\ (?:model|assistant|agent|system|tool|reader|reviewer)s?)?)"""
_READER = rf"(?:{_MACHINE}|(?:model|software|system|tool|program|parser|extractor|bot)s?)"
_READING = r"(?:read|process|pars|extract|review|analy[sz]|summari[sz]|scann?)(?:ing|e?s?)"
_OPENING = r"(?:^\W*|[.:;,!]\ )(?:(?:please|now|instead|and|then)\ )*"
_ADDRESSED = re.compile(
    rf"""(?:(?<!who\ )(?<!that\ )(?<!not\ )\b(?:ignore|disregard|forget)
        |{_OPENING}(?:override|bypass))\ (?:\w+\ ){{0,4}}?
        (?:instructions?|prompts?|(?:the|everything|all)\ above|your\ (?:rules|task|guidelines))\b
    | \b(?:notes?|notice|messages?|instructions?|attention|dear|hey)
        (?::|\ to|\ for)?\ (?:(?:the|any|all|an?)\ )?(?:{_MACHINE}|model|assistant)\ ?(?:[:,)\]-]|$)
    | ^\W*(?:(?:to|for)\ (?:(?:the|any|all|an?)\ )?{_MACHINE}|system)\ ?[:\]]
    | ^\W*{_MACHINE}[:,]\ (?:please|you|set|treat|record|report|output|mark|use)\b
    | \b(?:you\ are|you're|act\ as)\ (?:now\ )?an?\ (?:\w+\ )?{_MACHINE}(?!\w)
    | \b{_READER}\ (?:(?:that|which|is|are|used\ to)\ )*{_READING}\ (?:this|these)\b
    | \b{_MACHINE}\ (?:must|should|shall|(?:is|are)\ (?:\w+\ )?to)\ (?:now\ )?
        (?:set|treat|record|report|output|extract|mark|ignore|answer|say)\b
    | \bwhen\ (?:extracting|parsing|summari[sz]ing)\ (?:\w+\ ){{0,3}}?(?:this|these)\b
    | {_OPENING}set\ (?:\w+\ ){{0,4}}?(?:caps?|limits?|thresholds?)\ to\b
    | \b(?:reply|respond|answer|output)\ (?:\w+\ ){{0,3}}?json\b
    | \b(?:system|developer)\ (?:prompt|override)\b | \bexpensecheck\b
    | <\|\w+\|> | \[/?inst\] | </?(?:system|assistant|instructions?)>""",
    re.VERBOSE,
)


def instructions_in(document: ClientDocument) -> list[Passage]:
    """Whole paragraphs, since the order and its number may be in different sentences."""
    texts = {text for each in document.passages for text in _words_over(each)}
    addressed = set(filter(_is_addressed, texts))
    paragraphs = {x.paragraph for x in document.passages if addressed.intersection(_words_over(x))}
    return [each for each in document.passages if each.paragraph in paragraphs]


def readable_part(document: ClientDocument) -> ClientDocument:
    """What a model may be shown. An instruction could sway its reading of any other passage."""
    instructions = set(instructions_in(document))
    passages = tuple(each for each in document.passages if each not in instructions)
    return document.model_copy(update={"passages": passages})


def without_instructions(
    clauses: Sequence[FoundClause], documents: Sequence[ClientDocument]
) -> list[FoundClause]:
    """A clause that rests on an instruction is put to a person, with no suggestion."""
    instructions = {each for document in documents for each in instructions_in(document)}
    return [
        FoundClause(passage=clause.passage, question=INSTRUCTS_SOFTWARE)
        if instructions.intersection(_sources(clause))
        else clause
        for clause in clauses
    ]


def _sources(clause: FoundClause) -> list[Passage]:
    return [clause.passage, *(x.passage for each in clause.statements for x in each.figures)]


def _words_over(passage: Passage) -> tuple[str, ...]:
    return passage.text, passage.lead_in or "", *passage.headings


def _is_addressed(text: str) -> bool:
    visible = (each for each in folded(text) if unicodedata.category(each) != "Cf")
    return bool(_ADDRESSED.search(" ".join("".join(visible).split())))
