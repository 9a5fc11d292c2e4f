"""How miles and kilometres compare."""

from decimal import Decimal

KM_IN_A_MILE = Decimal("1.609344")
