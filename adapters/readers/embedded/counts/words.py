"""Patterns that rules for several units share. They match respelt text (see `tokens`)."""

from adapters.readers.embedded.counts.tokens import any_of

NUMBER = r"\d{1,5}"
WORD = r"[^\W\d_][^\W\d]*(?:'[a-z]+)?"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
MONTH = any_of(" ".join(MONTHS))
WEEKDAY = any_of(" ".join(WEEKDAYS))
ORDINAL = any_of(" ".join(ORDINALS))

# Words that end a noun phrase, so that a number before one counts nothing after it.
LINK = any_of("""
    a an the of to for from in on at by with and or but so as per each after before between re
    via is was were are be been had have has that which who this these my our their his her me we
    us not no only x then over during including while when because since all out up into
""")
SPAN_OF_TIME = any_of("nights? days? weeks? months? years? mornings? evenings? hours?")
EVENT = any_of("""
    hearings? trial conference workshop course meetings? inquest inquiry arbitration mediation
    programme program summit seminar training convention deposition audit inspection review
    congress event forum interviews? session offsite project engagement festival agm
""")

ROLE = any_of("""
    colleague coworker co-worker teammate partner associate paralegal trainee junior senior manager
    director analyst auditor consultant lawyer solicitor barrister attorney engineer accountant
    actuary valuer surveyor reviewer intern grad graduate clerk assistant secretary officer official
    exec executive trustee founder owner chair chairman chairwoman president treasurer controller
    deputy lead head rep representative employee member guest(?!_house) host spouse wife
    husband adviser advisor specialist developer tester architect principal supervisor
    councillor observer expert ceo cfo coo cto cio fd md gc vp svp mgr assoc contact stakeholder
    traveller traveler counsel sponsor banker broker planner inspector examiner researcher
    economist worker article client volunteer canvasser staffer juror student apprentice
    commissioner alderman interpreter technician bookkeeper panell?ist helper
""")
GROUP = rf"(?:{ROLE}s|staff|people|counsel|others|more|team|folks|personnel|deputies|secretaries)"

# Up to four words between a number and its noun: "3 [Virgin Australia business] flights".
MODIFIERS = (
    r"(?:- (?=paper ))?"
    rf"(?:(?!(?:{LINK}|{SPAN_OF_TIME}|people|rooms) ){WORD} (?:- (?=[a-z]))?){{0,4}}?"
)

# What may follow a number whose noun is left out: "charged for 3 [only]".
NO_NOUN = rf"(?= (?:$|[,;.:()=+-] |(?!(?:of|x|to) )(?:{LINK}|altogether|total|instead|here|due) ))"


def within(count: int) -> str:
    """Match up to so many tokens of the same clause."""
    return rf"(?:[^ ;.,]++ +){{0,{count}}}?"
