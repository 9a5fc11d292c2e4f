"""How an automatic list prints its numbers. The names of the formats are Word's."""

_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def spelt(number: int, number_format: str) -> str:
    if not 0 < number < 400 or not number_format.endswith(("Letter", "Roman")):
        return f"{number:02}" if number_format == "decimalZero" else str(number)
    if number_format.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        label = chr(ord("a") + letter) * (rounds + 1)
    else:
        label = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            label += letters * times
    return label.upper() if number_format.startswith("upper") else label
