"""Finds clauses with a hosted model. What fails its checks is put to a person, never dropped."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from adapters.letters.hosted.chunks import PassageChunk, chunks_of
from adapters.letters.hosted.prompt import ReportedClause, ReportedClauses, prompt_for
from adapters.letters.hosted.quoting import LONGEST_SHOWN, one_line, quoted_passage
from adapters.letters.hosted.statements import ClauseEvidence, known_category
from adapters.readers.hosted.model import HostedModel, InvalidReplyError, reply_as
from policy.claims.reading import Usage
from policy.errors import CheckError, NotYetError
from policy.letters.clauses import FoundClause
from policy.letters.document import ClientDocument, Passage
from policy.letters.instructions import INSTRUCTS_SOFTWARE, instructions_in, readable_part
from policy.terms.categories import TREE

_TOKENS_PER_PASSAGE = 300
_MOST_CALLS_AT_ONCE = 4
_LONGEST_QUESTION = 400
_WHAT_LIMIT = "Does it limit expenses, and how?"
_LEFT_OUT = f"This reads like an expense clause, but the model passed it over. {_WHAT_LIMIT}"
_TOO_LONG = f"This passage is too long for the model to be sent all of it. {_WHAT_LIMIT}"


class HostedExtractor:
    def __init__(
        self, model: HostedModel, sure_clauses: Callable[[ClientDocument], Iterable[Passage]]
    ) -> None:
        """`sure_clauses` is a second opinion: the passages that the model must not pass over."""
        self._model = model
        self._sure_clauses = sure_clauses

    def extract(self, documents: Sequence[ClientDocument]) -> list[FoundClause]:
        return self.extract_with_usage(documents)[0]

    def extract_with_usage(
        self, documents: Sequence[ClientDocument]
    ) -> tuple[list[FoundClause], Usage]:
        """Raises `NotYetError` in an outage or with the budget spent: half a draft misleads."""
        passages = [each for document in documents for each in document.passages]
        questions = {x: _LEFT_OUT for document in documents for x in self._sure_clauses(document)}
        questions |= {x: INSTRUCTS_SOFTWARE for each in documents for x in instructions_in(each)}
        clauses = {x: FoundClause(passage=x, question=why) for x, why in questions.items()}
        usage = Usage()
        with ThreadPoolExecutor(_MOST_CALLS_AT_ONCE) as pool:
            chunks = chunks_of([readable_part(each) for each in documents])
            for found, bought in pool.map(self._read, chunks):
                clauses |= {each.passage: each for each in found}
                usage += bought
        for long in (each for each in passages if len(each.text) > LONGEST_SHOWN):
            clauses[long] = clauses.get(long, FoundClause(passage=long)).unsure(_TOO_LONG)
        return [clauses[each] for each in passages if each in clauses], usage

    def _read(self, chunk: PassageChunk) -> tuple[list[FoundClause], Usage]:
        replies = _ChunkReplies(chunk)
        tokens = _TOKENS_PER_PASSAGE * len(chunk.asked)
        try:
            return self._model.ask(prompt_for(chunk), replies.check, output_tokens=tokens)
        except NotYetError as error:
            raise NotYetError(error.reason, f"no terms were drafted: {error}") from None
        except CheckError as error:
            return replies.salvaged(error.message), Usage(cost_usd=None)


class _ChunkReplies:
    """Checks each reply about one chunk, and keeps its sound part in case no better one comes."""

    def __init__(self, chunk: PassageChunk) -> None:
        self._chunk = chunk
        self._sound: dict[int, FoundClause] = {}
        self._faults: dict[int, str] = {}
        self._is_answered = False

    def check(self, reply: str) -> list[FoundClause]:
        clauses = reply_as(ReportedClauses, reply).clauses
        reported = [each for each in clauses if each.passage not in self._chunk.context]
        # A correction that merely leaves out what was wrong must not make a clause vanish.
        self._faults = {n: why for n, why in self._faults.items() if n in self._chunk.asked}
        seen = set()
        for said in reported:
            try:
                if said.passage in seen:
                    raise InvalidReplyError("it is reported twice")
                seen.add(said.passage)
                self._sound[said.passage] = self._clause(said)
                self._faults.pop(said.passage, None)
            except InvalidReplyError as error:
                self._sound.pop(said.passage, None)
                self._faults[said.passage] = str(error)
        self._is_answered = self._faults.keys() <= self._chunk.asked.keys()
        faults = dict.fromkeys(self._sound.keys() - seen, "it was left out") | self._faults
        if faults:
            raise InvalidReplyError("; ".join(f"passage {n}: {why}" for n, why in faults.items()))
        return list(self._sound.values())

    def salvaged(self, failure: str) -> list[FoundClause]:
        """Unless a reply came whole, and named only real passages, any other may be a clause."""
        asked = self._chunk.asked
        unread = f"The model could not read this part ({failure})."
        doubts = dict.fromkeys([] if self._is_answered else asked.keys() - self._sound, unread)
        for number in self._faults.keys() & asked.keys():
            doubts[number] = f"The model's reading was not believed: {self._faults[number]}."
        unsure = (
            FoundClause(passage=asked[n], question=f"{_shortened(why)} {_WHAT_LIMIT}")
            for n, why in doubts.items()
        )
        return [*self._sound.values(), *unsure]

    def _clause(self, said: ReportedClause) -> FoundClause:
        passage = quoted_passage(self._chunk.asked, said.passage, said.quote)
        evidence = ClauseEvidence(said.passage, said.quote, self._chunk.sources(said.passage))
        return FoundClause(
            passage=passage,
            statements=tuple(map(evidence.statement, said.statements)),
            question=_shortened(said.question) or None,
            categories=tuple(x for x in map(known_category, said.categories) if x in TREE),
        )


def _shortened(text: str) -> str:
    return one_line(text)[:_LONGEST_QUESTION]
