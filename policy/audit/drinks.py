"""Whether an item on a bill is an alcoholic drink. A word that is as often food is left out."""

from itertools import takewhile

from policy.audit.phrases import Match, Phrases
from policy.claims.details import Item
from policy.text import normalise

_DRINKS = """
    alcohol alcoholic liquor liqueur spirits aperitif digestif cocktail
    beer lager ale ipa stout pilsner pils cider shandy bier cerveza birra bière hard-seltzer
    guinness heineken peroni budweiser bud-light stella-artois carlsberg coors asahi
    wine vin vino wein rosé house-red house-white glass-of-red glass-of-white bottle-of-red
    bottle-of-white champagne prosecco cava crémant sherry vermouth sangria sake soju
    tawny-port ruby-port vintage-port glass-of-port
    merlot malbec cabernet sauvignon chardonnay pinot riesling shiraz syrah zinfandel tempranillo
    rioja chianti barolo bordeaux chablis sancerre beaujolais claret albariño montepulciano
    gin vodka rum whisky whiskies whiskey bourbon scotch single-malt tequila mezcal brandy brandies
    cognac armagnac calvados grappa schnapps ouzo sambuca limoncello amaretto baileys campari aperol
    pimm's pimms jack-daniel's jack-daniels g-and-t
    martini mojito margarita negroni daiquiri spritz bellini mimosa caipirinha cosmopolitan
    bloody-mary pina-colada piña-colada moscow-mule irish-coffee long-island-iced-tea
"""
_LOOKALIKES = """
    ginger-ale ginger-beer root-beer birch-beer apple-cider
    prawn-cocktail shrimp-cocktail crab-cocktail seafood-cocktail fruit-cocktail juice-cocktail
    coq-au-vin alla-vodka penne-vodka baba-au-rum rum-and-raisin pizza-margarita
    in-wine in-red-wine in-white-wine in-beer in-ale in-cider
"""
_DISHES = """
    baba batter battered bbq biscuit biscuits braised bread broth brownie butter cake cheese
    cheesecake chicken chutney cream cured curry dressing egg eggs fillet glaze glazed gravy gums
    jelly jus maki marinade marinated mussels mustard nigiri pasta pie pizza poached pudding raisin
    reduction ribs risotto salad sashimi sauce sausage sausages sorbet soup stew trifle truffle
    truffles vinaigrette vinegar
"""
_WITHOUT_ALCOHOL = """
    alcohol-free non-alcoholic non-alcohol non-alc no-alcohol zero-alcohol de-alcoholised
    de-alcoholized alkoholfrei sans-alcool sin-alcohol virgin mocktail 0.0
"""

_ALCOHOL = Phrases(_DRINKS.split(), unless=_LOOKALIKES.split())
_ALCOHOL_FREE = Phrases(_WITHOUT_ALCOHOL.split())
_DISH_WORDS = frozenset(_DISHES.split())
_COURSES = frozenset({"food", "starter", "appetizer", "main", "entree", "side", "dessert"})


def is_alcohol(item: Item) -> bool:
    """The item's category decides where it speaks of alcohol or of food; "Drinks" does not."""
    if normalise(item.category or "").removesuffix("s") in _COURSES:
        return False
    for text in filter(None, (item.category, item.description)):
        if _ALCOHOL_FREE.first_in(text):
            return False
        if any(not _flavours_a_dish(match) for match in _ALCOHOL.matches(text)):
            return True
    return False


def _flavours_a_dish(drink: Match) -> bool:
    """True of "bourbon maple glaze", but not of "beer and pizza"."""
    next_words = takewhile(lambda word: word not in ("and", "with"), drink.words_after[:2])
    return not _DISH_WORDS.isdisjoint(next_words)
