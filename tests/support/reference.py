"""Reference data from files that a test writes."""

from adapters.formats import Limits
from adapters.rates import ReferenceFiles

GSA_HEADER = (
    "ID,STATE,DESTINATION,COUNTY/LOCATION DEFINED,SEASON BEGIN,SEASON END,"
    "FY26 Lodging Rate,FY26 M&IE"
)
CARD_HEADER = "id,cardholder,date,merchant,amount,currency"


def written(path, *rows):
    path.write_text("\n".join(rows) + "\n")
    return path


def reference(ecb=None, gsa=None, statements=None, **options):
    return ReferenceFiles(ecb, gsa, statements, **{"limits": Limits()} | options)


class Clock:
    """Stands still until a test moves it."""

    now = 0

    def __call__(self):
        return self.now
