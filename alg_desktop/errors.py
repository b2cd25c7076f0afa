"""The ways in which work ends early that are not bugs."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Something given to the program is wrong. The message is written for the person."""


class Cancelled(Exception):
    """The caller asked long work, such as a download or a forward pass, to stop."""


class Interrupted(InputError):
    """The network or the server stayed away. What did arrive is sound, and can be resumed."""


@contextmanager
def faults_prefixed(prefix: str) -> Iterator[None]:
    """Starts an `InputError`'s message with where it arose, or with what it stopped."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{prefix} {error}") from None


@contextmanager
def refusals_as(failure: str) -> Iterator[None]:
    """Turns the system's refusal into a message that says what failed, and then why."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{failure}: {error.strerror or error}.") from None
