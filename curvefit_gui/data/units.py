"""Telling a unit from a name."""

import re

_PREFIXED = (
    "m s g A K V W J N Pa Hz F H T S C Ω Ω Ohm ohm Ohms ohms l L mol M eV bar Torr torr Wh Ah VA rad lx lm Gy Sv Bq "
    "Nm Oe G B Wb cal sec P St ε Da emu Vpp Vrms VDC VAC Vdc Vac AU mln smL sL NmL NL"
)
_WORDS = (
    "second sec minute min hour hr day year yr week volt amp ampere watt newton meter metre liter micron gram kelvin "
    "celsius fahrenheit degree deg degc degf degk radian count ct cps cpm rpm ppm ppb ppt psi psia psig atm mmhg "
    "inhg lux bit byte inch ft lb lbf kgf gf mph kph knot percent pct db dbm dbv dba dbfs a.u. a.u au arb. arb "
    "unit pixel px microstrain sekunde stunde grad hertz ntu psu sccm "
    "slm lpm gpm bpm mil oz gal pascal joule tesla gauss"
)
_SYMBOL = "|".join(_PREFIXED.split())
_WORD = "|".join(map(re.escape, _WORDS.split()))
_FACTOR = (
    rf"(?:[fpnuµμmchkKMG]?(?:{_SYMBOL})|(?i:(?:nano|micro|milli|centi|kilo|mega)?(?:{_WORD})[sn]?)"
    r"|(?:[°º˚]|(?i:deg(?:rees|\.)? ?))[CFK]?|[%‰#hdÅ℃]|in|(?i:%rh)|dL|dm|wt%)"
    r"(?:\^?-?[1-4]|[⁻¹²³]+)?"
)
_UNIT = re.compile(rf"(?:1?/)?{_FACTOR}(?:(?:[/·*.⋅ -]| / ){_FACTOR}){{0,4}}")
_BRACKETED = re.compile(r"(?P<name>.*?)(?P<gap>[\s_]*)(?:\((?P<round>(?:[^()]|\([^()]*\))*)\)|\[(?P<square>[^][]*)\])")
_RATIOS = frozenset({"S/N", "m/s", "V/V", "A/B", "C/N", "N/A"})
_LONGEST = 200


def is_unit(text: str) -> bool:
    # With a capital, Min is a minimum.
    return len(text) < 30 and text != "Min" and _UNIT.fullmatch(text) is not None


def bare_unit(cell: str) -> str | None:
    """The unit, if a cell under a name is one: anything in brackets, or text that starts with a known unit."""
    found = _BRACKETED.fullmatch(cell[:_LONGEST])
    if found and not found["name"]:
        return (found["round"] or found["square"] or "").strip()
    return cell if is_unit(cell) or (is_unit(cell.split(" ")[0]) and not cell.split(" ")[-1].isdigit()) else None


def split_unit(label: str) -> tuple[str, str | None]:
    """`Temp (°C)`, `T [K]`, `t/s` and `Temp, °F (serial 7)` hold a unit. `Re(Z)` and `ox/red` do not."""
    label = label.strip()
    if len(label) > _LONGEST:
        return label, None
    found = _BRACKETED.fullmatch(label)
    if found and found["name"]:
        name, inner = found["name"].rstrip(" ,/"), (found["round"] or found["square"] or "").strip()
        symbolic = re.fullmatch(r"[^:=]*[/^%°µ²³][^:=]*|[a-z.]{1,6}|-", inner) and len(inner) < 20
        if is_unit(inner) or (found["square"] and not inner.isdigit()) or (found["gap"] and symbolic):
            return name, inner
        if not inner or re.search(r"\w: ", inner) or is_unit(name.rpartition(", ")[2] if ", " in name else ""):
            return split_unit(name)
    for mark in re.finditer(r"/|, | in ", label):
        name, unit = label[: mark.start()].strip(), label[mark.end() :].strip()
        quantity, _, numerator = name.rpartition(" ")
        # In "Flow mL/min" the slash is part of the unit. In "Mass m/g" it follows a symbol.
        if quantity and is_unit(whole := label[len(quantity) + 1 :]) and (len(numerator) > 1 or whole == "m/s"):
            return quantity.rstrip(" ,").removesuffix(" in"), whole
        ratio = label in _RATIOS or name.isdigit() or (is_unit(label) and len(name) > 1 and name.lower() != "count")
        if name and not ratio and (is_unit(unit) or (" / " in label and len(unit) < 5 and unit.islower())):
            return name, unit
    return label, None
