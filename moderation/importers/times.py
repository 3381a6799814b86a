"""Times as platforms and spreadsheets spell them. One without a zone is taken as UTC."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal

from dateutil import parser

DateOrder = Literal["day-first", "month-first"]

NUMBER = re.compile(r"\d+(\.\d+)?")
DAY_AND_MONTH = re.compile(r"(?<![\d/:.-])(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
# dateutil follows POSIX, in which "GMT+2" lies west of Greenwich.
ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\(.*\)$")
ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}
SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
YEARS = range(1971, 2200)


class AmbiguousDate(ValueError):
    pass


def parse_time(value: object, order: DateOrder | None = None) -> datetime | None:
    """None where no time was given; ValueError where one was and cannot be read."""
    if type(value) is int and 10**8 < value < 7 * 10**9:  # the usual case in a dump
        return datetime.fromtimestamp(value, UTC)
    spelled = "" if value is None else str(value).strip()
    if spelled in ("", "0", "-1") or spelled.startswith("0000-00-00"):
        return None
    try:
        found = from_number(spelled) if NUMBER.fullmatch(spelled) else from_words(spelled[:100], order)
        found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ArithmeticError, OSError, KeyError) as error:
        raise ValueError(spelled) from error
    if found.year not in YEARS:
        raise ValueError(spelled)
    return found


def from_number(spelled: str) -> datetime:
    number = float(spelled)
    if 30_000 < number < 80_000:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if len(spelled) in (8, 14) and spelled.isdigit():
        return datetime.strptime(spelled.ljust(14, "0"), "%Y%m%d%H%M%S")
    while number > 1e11 and len(spelled) < 30:  # milliseconds, or finer
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def from_words(spelled: str, order: DateOrder | None) -> datetime:
    try:
        return datetime.fromisoformat(spelled)
    except ValueError:
        order = evident_order(spelled) or order
    if order is None and is_ambiguous(spelled):
        raise AmbiguousDate(spelled)
    day_first = order == "day-first" and bool(DAY_AND_MONTH.search(spelled))
    spelled = ZONE_BEFORE_OFFSET.sub("", spelled)
    # dateutil fills gaps from a default, so two defaults show whether it made part of the date up.
    one, other = (
        parser.parse(spelled, default=default, dayfirst=day_first, tzinfos=zone_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one != other:
        raise ValueError(spelled)
    return one


def zone_offset(name: str | None, offset: int | None) -> int | None:
    return offset if offset is not None or name is None else ZONE_HOURS[name] * 3600


def evident_order(spelled: str) -> DateOrder | None:
    if match := DAY_AND_MONTH.search(spelled):
        if int(match[3]) > 12:
            return "month-first"
        if int(match[1]) > 12 or match[2] == ".":
            return "day-first"
    return None


def is_ambiguous(spelled: str) -> bool:
    match = DAY_AND_MONTH.search(spelled)
    return match is not None and int(match[1]) != int(match[3]) and evident_order(spelled) is None
