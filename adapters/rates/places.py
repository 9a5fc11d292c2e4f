"""From a city and a state, as a claim writes them, to the GSA's destination."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from policy.rules.reference import NoRateError
from policy.terms import places
from policy.terms.places import place_key

_BEYOND_THE_CONTINENT = frozenset({"AK", "HI", "AS", "GU", "MP", "PR", "UM", "VI"})
_BOROUGHS = frozenset({"nyc", "manhattan", "brooklyn", "bronx", "statenisland"})
_COUNTY = re.compile(r"\s+(?:county|counties|parish|parishes)$", re.IGNORECASE)
_CITY = re.compile(r"city (?:limits )?of (.+)|(.+) city", re.IGNORECASE)
_EXCEPTION = re.compile(r" (?:less|excluding) .*")
# The District's row lists places in two other states, in a sentence.
_IN_A_STATE = re.compile(r"([^;(]+) in ([A-Z][\w ]+)[;)]")
_LISTED = re.compile(r"the (cities|counties) of (.+?)(?=,? and the |,?$)")


class Destination(NamedTuple):
    state: str
    name: str


class Places:
    """The names of one fiscal year's destinations."""

    def __init__(self) -> None:
        self._cities: dict[tuple[str, str], Destination] = {}
        self._counties: dict[tuple[str, str], Destination] = {}

    def add(self, destination: Destination, location: str) -> None:
        """`location` is the column "county/location defined"."""
        for name in (destination.name, *destination.name.split("/")):
            self._cities[destination.state, place_key(name)] = destination
        for state, name, is_city in _defined(destination.state, location):
            names = self._cities if is_city else self._counties
            names.setdefault((state, place_key(name)), destination)

    def find(self, city: str, state: str) -> Destination | None:
        """Chester, PA is not in Chester County, so a listed city outranks a county's bare name."""
        if _COUNTY.search(city):
            return self._counties.get((state, place_key(_COUNTY.sub("", city))))
        if state == "DC":
            city = "District of Columbia"
        elif state == "NY" and place_key(city) in _BOROUGHS:
            city = "New York City"
        return self._cities.get((state, place_key(city))) or self._counties.get(
            (state, place_key(city))
        )


def state_code(state: str) -> str | None:
    return places.state_code(state, "US")


def continental_state(state: str) -> str:
    code = state_code(state)
    if code is None or code in _BEYOND_THE_CONTINENT:
        raise NoRateError(f"GSA rates are for the continental United States, not {state!r:.40}")
    return code


def _defined(state: str, location: str) -> Iterator[tuple[str, str, bool]]:
    for clause, elsewhere in _IN_A_STATE.findall(location):
        for kind, names in _LISTED.findall(clause):
            for name in re.split(r",? and |, ", names):
                yield state_code(elsewhere) or state, name, kind == "cities"
    for part in re.split(r"[/,]", _EXCEPTION.sub("", location.partition("(")[0])):
        if name := _COUNTY.sub("", part.strip()):
            yield state, name, False
        if city := _CITY.fullmatch(name):
            yield state, city[1] or city[2], True
