"""A description, cut into words and matched against the lexicons once for all who read it."""

from adapters.readers.embedded.evidence import Span
from adapters.readers.embedded.kinds import KindMention, kinds_in
from adapters.readers.embedded.lexicon import Mention, mentions, placed_words
from adapters.readers.embedded.roles import WordRole, roles_of

_ARTICLES = frozenset({"the", "a", "an", "my", "our"})


class LineWording:
    """`words`, `starts`, `ends` and `roles` run in step. `concepts` and `kinds` omit the denied."""

    def __init__(self, description: str) -> None:
        self.description = description
        self.words, self.starts, self.ends = placed_words(description)
        self.roles = roles_of(description, self.words, self.starts)
        self.mentions = self.concepts = mentions(self.words)
        self.kinds = kinds_in(self.words)
        if WordRole.DENIED in self.roles:
            self.concepts = [each for each in self.mentions if not self._is_denied(each)]
            self.kinds = [each for each in self.kinds if not self._is_denied(each)]

    def is_subject(self, mention: KindMention | Mention) -> bool:
        return self.roles[mention.first] is WordRole.SUBJECT

    def word_before(self, position: int) -> str:
        earlier = (self.words[at] for at in reversed(range(position)))
        return next((word for word in earlier if word not in _ARTICLES), "")

    def span(self, mention: KindMention | Mention) -> Span:
        return Span(self.starts[mention.first], self.ends[mention.last])

    def _is_denied(self, mention: KindMention | Mention) -> bool:
        return self.roles[mention.first] is WordRole.DENIED
