"""Time is passed in, so that a schedule of months can be tested in a moment."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TypeAlias

Clock: TypeAlias = Callable[[], datetime]
# A time further ahead than this, in seconds, came from a wrong clock and not from a time zone.
CLOCK_ALLOWANCE = 24 * 3600
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def local_now() -> datetime:
    return datetime.now().astimezone()


def start_of_day(moment: datetime) -> float:
    """The timestamp of the last midnight, in the moment's own time zone."""
    return moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0).timestamp()


def end_of_day(moment: datetime) -> float:
    return start_of_day(moment + timedelta(days=1))


def date_in_words(day: datetime) -> str:
    """In English like the words around it, which %B is not once Qt has set the locale."""
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"
