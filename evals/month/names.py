"""Invented people and merchants."""

from itertools import product

_GIVEN = """Ada Bruno Carys Dev Elena Farid Greta Hugo Imani Jonas Keiko Luis Maren Nikhil Odile
    Pavel Quinn Rosa Samir Tove Uma Viktor Wren Ximena Yusuf Zofia Anders Bea Colm Dalia"""
_FAMILY = """Abara Brandt Castell Dunmore Eskola Ferreira Galvin Haddad Ishida Jessop Kowal
    Lindqvist Marchetti Nandakumar Okafor Pryce Quiroga Rasmussen Sandoval Thackeray Ueda Varga
    Whitlock Yilmaz Zeller Ashby Bellamy Corrigan Delacroix Engstrom"""
_STEMS = """Alder Birchway Cobalt Dunlin Elmstead Foxglove Garnet Heron Ironwood Juniper Kestrel
    Larkspur Marlow Northgate Osprey Pinecrest Quayside Redfern Saltmarsh Tamarack Upland Vantage
    Westbrook Yarrow Amberley Bluestem Copperfield Driftwood Eastlake Fairhaven Greystone Halyard
    Inglewood Jasper Kingfisher Linden Millrace Newbridge Oakhurst Plover"""
_STREETS = "Avenue Bridge Canal Court Cross Dock Field Green Hill Lane Market Park Square Wharf"
_EATERIES = ("Kitchen", "Diner", "Bistro", "Canteen", "Grill")
_AIRLINES = ("Air", "Airways", "Airlines", "Aviation", "Jet")

TRADES = {
    "air-economy": _AIRLINES,
    "air-premium": _AIRLINES,
    "hotel": ("Inn", "Hotel", "Lodge", "Suites", "House"),
    "meals": _EATERIES,
    "client-entertainment": _EATERIES,
    "staff-entertainment": _EATERIES,
    "ground-transport": ("Cabs", "Taxis", "Car Service", "Shuttle", "Transit"),
    "courier-print": ("Print", "Copy Shop", "Couriers", "Bindery", "Express"),
}
DESCRIPTIONS = {
    "air-economy": "Flight to the client's site",
    "air-premium": "Business class flight to the client's site",
    "hotel": "Hotel near the client's office",
    "meals": "Meal while travelling",
    "client-entertainment": "Dinner with the client's finance team",
    "staff-entertainment": "Team social",
    "ground-transport": "Taxi to the client's office",
    "courier-print": "Printing of the workshop packs",
}

PEOPLE = tuple(map(" ".join, product(_GIVEN.split(), _FAMILY.split())))
SHARED_MERCHANTS = {
    category: tuple(map(" ".join, product(_STEMS.split(), trades)))
    for category, trades in TRADES.items()
}
RARE_STEMS = tuple(map(" ".join, product(_STEMS.split(), _STREETS.split())))
"""Each opens the name of a merchant that only one case uses."""
