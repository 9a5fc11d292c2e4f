"""Whatever happens to the claims, the hand-overs add up to the closed lines, each once.

What should be closed is worked out here from what was sent and marked, not from the results.
"""

import io
import random
from collections import Counter
from decimal import Decimal

import pytest

from adapters.exports.outgoing.formats import HandoverFormat, handover_file
from adapters.formats import Limits, ReadOptions, load_stream, parse_claim, read_file
from policy.review.handover import CorrectionCause
from policy.review.marks import Mark
from tasks.handover.history import handed_over
from tasks.review.marks import mark
from tasks.review.withdraw import undo_withdrawal, withdraw
from tests.support.claims import claim, line, terms
from tests.support.handover import hand, rows_of, send
from tests.support.ledger import drain

CAP = Decimal(280)
CURRENCIES = {"ENG-1": ["USD"], "ENG-2": ["USD", "EUR"]}


class Month:
    def __init__(self, store, seed):
        self.store, self.random = store, random.Random(seed)
        self.claims, self.marks, self.withdrawn = {}, {}, set()
        self.written = {engagement: [] for engagement in CURRENCIES}
        self.sent = 0

    def new_line(self):
        self.sent += 1
        amount = Decimal(self.random.randrange(100, 36_000)) / 100
        words = f"Hotel, booking {self.sent}"
        return line(amount=f"{amount:.2f}", description=words, billable=self.random.random() > 0.1)

    def submit(self):
        claim_id = f"EX-{self.random.randrange(6)}"
        was = self.claims.get(claim_id)
        lines = [x for x in was["lines"] if self.random.random() > 0.25] if was else []
        if not lines or self.random.random() > 0.5:
            lines.insert(self.random.randint(0, len(lines)), self.new_line())
        if was and self.random.random() > 0.25:
            engagement, code = was["engagement_id"], was["currency"]
        else:
            engagement = self.random.choice(list(CURRENCIES))
            code = self.random.choice(CURRENCIES[engagement])
        self.sent += 1
        stated = {"engagement_id": engagement, "currency": code, "notes": str(self.sent)}
        self.claims[claim_id] = claim(claim_id, *lines, engagement=terms(currency=code), **stated)
        self.withdrawn.discard(claim_id)
        send(self.store, self.claims[claim_id])

    def billable(self):
        for claim_id, sent in self.claims.items():
            for number, each in enumerate(sent["lines"], 1):
                if each["billable"] and claim_id not in self.withdrawn:
                    key = (claim_id, sent["currency"], each["description"])
                    yield sent, number, Decimal(each["amount"]), key

    def mark(self):
        if queried := [(n, key) for _, n, amount, key in self.billable() if amount > CAP]:
            number, key = self.random.choice(queried)
            [self.marks[key]] = self.random.choices(list(Mark), (4, 4, 1, 1))
            mark(self.store, key[0], self.marks[key], by="Rita", line=number, reason="Agreed")

    def withdraw(self):
        claim_id = self.random.choice(list(self.claims))
        act = undo_withdrawal if claim_id in self.withdrawn else withdraw
        act(self.store, claim_id, by="Rita", reason="A mistake")
        self.withdrawn ^= {claim_id}
        drain(self.store)

    def hand_over(self):
        engagement = self.random.choice(list(self.claims.values()))["engagement_id"]
        self.store.archiver.keep_up()
        self.hand_over_for(engagement)

    def hand_over_for(self, engagement):
        made = hand(self.store, engagement)
        if made.rows:
            self.written[engagement].append(rows_of(made))
        if len(made.totals) == 1:
            assert ledes_total(made) == sum(Decimal(x["amount_clear"]) for x in rows_of(made))
        assert self.in_billing(engagement) == self.closed(engagement)

    def in_billing(self, engagement):
        """Each line's count, amount and clear amount, summed over the files."""
        net = Counter()
        for row in (row for file in self.written[engagement] for row in file):
            where = (row["currency"], row["claim_id"], int(row["line"]))
            net[*where, "times"] += 1 if Decimal(row["amount"]) > 0 else -1
            net[*where, "amount"] += Decimal(row["amount"])
            net[*where, "clear"] += Decimal(row["amount_clear"])
        return {key: value for key, value in net.items() if value}

    def closed(self, engagement):
        lines, closed = list(self.billable()), {}
        settled = {key for key, given in self.marks.items() if given.settles}
        held = {key[0] for _, _, amount, key in lines if amount > CAP and key not in settled}
        for sent, number, amount, key in lines:
            if sent["engagement_id"] == engagement and key[0] not in held:
                where = (sent["currency"], key[0], number)
                closed[*where, "times"], closed[*where, "amount"] = 1, amount
                closed[*where, "clear"] = CAP if self.marks.get(key) is Mark.UPHELD else amount
        return closed


def ledes_total(handover):
    content = io.BytesIO(handover_file(handover, HandoverFormat.LEDES).content)
    read = read_file(load_stream("a.txt", content, Limits()), ReadOptions())
    return sum(x.amount for each in read for x in parse_claim(each.payload, Limits()).lines)


def work_a_month(store, seed, steps):
    month = Month(store, seed)
    month.submit()
    acts = (month.submit, month.mark, month.withdraw, month.hand_over)
    for act in month.random.choices(acts, (4, 4, 1, 3), k=steps):
        act()
    for engagement, files in month.written.items():
        month.hand_over_for(engagement)
        assert [rows_of(x) for x in handed_over(store, engagement).handovers] == files
    return {row["correction"] for files in month.written.values() for x in files for row in x}


@pytest.mark.heavy
@pytest.mark.parametrize("seed", [1, 2])
def test_with_redis_alone(store, seed):
    assert work_a_month(store, seed, 200) == {"", *CorrectionCause}


@pytest.mark.heavy
def test_with_an_archive_that_lets_redis_forget(lasting):
    assert work_a_month(lasting, 3, 200) == {"", *CorrectionCause}
