import pytest

from alg_desktop.course import reference
from alg_desktop.course.model import Concept, Course, Edge, Equation, Step, Symbol, Term
from alg_desktop.course.text import markup
from alg_desktop.course.text.symbols import step_symbols, undefined_symbols
from alg_desktop.course.text.tokens import formulas_in, parse


def concept(name, text="x", symbols=(), **fields):
    defined = tuple(Symbol(tex=tex, say="it", meaning=f"{tex} in {name}") for tex in symbols)
    steps = (Step(id="s", text=text),)
    return Concept(id=name, title=name.title(), steps=steps, symbols=defined, **fields)


def course(*concepts, edges=()):
    links = tuple(Edge(start=start, end=end) for start, end in edges)
    return Course(id="c", title="C", goal=concepts[0].id, concepts=concepts, edges=links)


@pytest.mark.parametrize(
    ("tex", "defined", "undefined"),
    [
        (r"\sqrt{d_{k}}", ["d_k"], []),
        (r"\mathbf{k}_j", [r"\mathbf{k}"], ["j"]),
        (r"\mathbf x + x", ["x"], [r"\mathbf{x}"]),
        (r"\mathbf{\hat{y}} + \hat y", [r"\hat{\mathbf{y}}"], [r"\hat{y}"]),
        (r"\bar{\mathbf{W}}_Q", [r"\mathbf{W}_Q"], [r"\bar{\mathbf{W}}", "Q"]),
        (r"\mathbf{W}^\top_Q d_\text{ff}", [r"\mathbf{W}_Q", r"d_{\mathrm{ff}}"], []),
        (r"\sum_{i=1}^{n} \operatorname{softmax}(\tau) \text{ if so}", ["i, n"], [r"\tau"]),
        (r"\begin{array}{cc} {{a}} & 1 \end{array}", ["x"], []),
        (r"\sqrt{x}", [r"\sqrt{x}"], ["x"]),
        (r"f(x)", ["f(x)"], ["x"]),
    ],
)
def test_each_letter_needs_a_definition(tex, defined, undefined):
    found = undefined_symbols(course(concept("a", f"${tex}$", defined)))
    assert [symbol for _, _, symbol, _ in found] == undefined


def test_definitions_come_from_ancestors_alone_and_the_nearest_wins():
    made = course(
        concept("far", symbols=["x", "y", r"\sum", "w"]),
        concept("near", symbols=["y"]),
        concept("aside", symbols=["z"]),
        concept("here", r"$\sum y + x + z$ and `$w$`"),
        edges=[("far", "near"), ("near", "here"), ("far", "aside")],
    )
    here = made.concepts[-1]
    meanings = [symbol.meaning for symbol in step_symbols(made, here, here.steps[0])]
    assert meanings == [r"\sum in far", "y in near", "x in far"]
    assert [(c.id, symbol) for c, _, symbol, _ in undefined_symbols(made)] == [("here", "z")]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $6.",
        r"A \$ sign, $a$ and $$b$$ and `$c$`.",
        "$$\nx = 1\n$$\n\nThen $y +\nz$, but not $y\n+ z$.",
        "```python\n$no$\n```\n$yes$",
        "An odd $ here.\n\nAnd one $ there.",
    ],
)
def test_formulas_are_found_where_the_window_finds_them(text):
    assert [each.tex for each in markup.formulas(text)] == [tex for tex, _ in formulas_in(text)]
    assert "".join(piece.text for piece in markup.pieces(text)) == text


NORM = Equation(name="Length", tex=r"\|x\|", aloud="the norm of x")
BREAD = course(
    concept("baking", chapter="Heat", terms=(Term(name="crust", meaning="Baked dough."),)),
    concept(
        "mixing",
        chapter="Start",
        symbols=[r"\|x\|", "|y|"],
        terms=(Term(name="Dough", meaning="Flour and water."),),
        equations=(NORM,),
    ),
    edges=[("mixing", "baking")],
)


def test_the_glossary_is_alphabetical_and_a_search_puts_names_first():
    assert [term.name for term, _ in reference.glossary(BREAD)] == ["crust", "Dough"]
    assert [term.name for term, _ in reference.glossary(BREAD, "DOUGH")] == ["Dough", "crust"]
    assert reference.glossary_markdown(BREAD, "water flour") == (
        "**Dough**: Flour and water. ([Mixing](<#mixing>))"
    )


def test_a_course_without_terms_offers_its_summaries():
    made = course(concept("a*b*", summary="A product."))
    assert reference.glossary_markdown(made).startswith(r"**A\*B\***: A product.")


def test_a_bar_in_a_symbol_does_not_break_the_notation_table():
    page = reference.notation_markdown(BREAD)
    assert [token.type for token in parse(page)].count("td_open") == 10
    assert [tex for tex, _ in formulas_in(page)] == [r"\Vert x\Vert", r"\vert y\vert"]


def test_the_formula_sheet_follows_the_chapters():
    assert [each.id for each in reference.reading_order(BREAD)] == ["mixing", "baking"]
    sheet = reference.formula_sheet_markdown(BREAD)
    assert sheet.startswith("## Start") and NORM.aloud in sheet
    assert list(formulas_in(sheet)) == [(NORM.tex, True)]
    assert reference.formula_sheet_markdown(BREAD, "crust") == ""
