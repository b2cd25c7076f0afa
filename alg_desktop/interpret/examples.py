"""Worked examples. A test measures that what each says holds on its model."""

from dataclasses import dataclass

from alg_desktop.interpret.links import MethodName
from alg_desktop.pretrained.naming import STARTER
from alg_desktop.pretrained.recorder import Head


@dataclass(frozen=True, kw_only=True)
class WorkedExample:
    title: str
    text: str
    target: str
    versus: str | None = None
    against: str | None = None  # the second text, for patching
    method: MethodName
    look_for: str
    layer: int | None = None  # where the lens says that the target becomes the best guess for good
    head: Head | None = None  # the head that the method puts first


_KITE = "Mia and Tom went to the park. Tom found a kite. Mia sat down."
_DRINK = "When Mary and John went to the store, {} gave a drink to"
_EXAMPLES: dict[str, tuple[WorkedExample, ...]] = {
    STARTER: (
        WorkedExample(
            title="Whose kite?",
            text=_KITE + " The kite belonged to",
            target=" Tom",
            versus=" Mia",
            against="Mia and Tom went to the park. Mia found a kite. Tom sat down. "
            "The kite belonged to",
            method="patch",
            look_for="Layer 2, head 1 looks back at who found the kite. "
            "Patched into the story in which Mia finds it, it does most to bring Tom back.",
            head=(2, 1),
        ),
        WorkedExample(
            title="A change of mind",
            text=_KITE + " The kite belonged to",
            target=" Tom",
            method="lens",
            look_for="“Tom” becomes the best guess for good only in the middle layer.",
            layer=1,
        ),
        WorkedExample(
            title="One head carries the kite",
            text=_KITE + " They played with the",
            target=" kite",
            versus=" ball",
            against=_KITE.replace("kite", "ball") + " They played with the",
            method="patch",
            look_for="Layer 0, head 3 looks at “kite”. "
            "Patched into the story about a ball, it brings the kite back.",
            head=(0, 3),
        ),
    ),
    "distilbert/distilgpt2": (
        WorkedExample(
            title="An easy word comes early",
            text="The president of the United",
            target=" States",
            method="lens",
            look_for="“States” is the best guess after the very first layer, and stays so.",
            layer=0,
        ),
        WorkedExample(
            title="Who finishes the name?",
            text="I saw Mira Okafor and later Mira",
            target=" O",
            method="contributions",
            look_for="Layer 3, head 10 adds most. It looks at the “O” that followed “Mira” the "
            "first time, and the lens shows the guess arriving in that same layer.",
            layer=3,
            head=(3, 10),
        ),
        WorkedExample(
            title="She or he?",
            text="Mary went home because",
            target=" she",
            versus=" he",
            against="John went home because",
            method="patch",
            look_for="Layer 4, head 7 looks at the name, and carries more of the difference "
            "between Mary and John than any other head.",
            head=(4, 7),
        ),
    ),
    "HuggingFaceTB/SmolLM2-135M-Instruct": (
        WorkedExample(
            title="Why Mary?",
            text=_DRINK.format("John"),
            target=" Mary",
            versus=" John",
            method="contributions",
            look_for="Layer 23, head 3 adds most to Mary's lead, yet it looks at the second "
            "“John”. Where a head looks does not say what it writes.",
            head=(23, 3),
        ),
        WorkedExample(
            title="Swap the giver",
            text=_DRINK.format("John"),
            target=" Mary",
            versus=" John",
            against=_DRINK.format("Mary"),
            method="patch",
            look_for="Of 270 heads, layer 23, head 3 carries most of who gave the drink.",
            head=(23, 3),
        ),
        WorkedExample(
            title="A late answer",
            text="The capital of France is",
            target=" Paris",
            method="lens",
            look_for="“Paris” becomes the best guess for good only in the last of 30 layers.",
            layer=29,
        ),
    ),
}


def worked_examples(title: str) -> tuple[WorkedExample, ...]:
    """For the model that `naming.title_of` calls so."""
    return _EXAMPLES.get(title, ())
