"""The exercise kinds by name. Generators, and NumPy with them, load on first use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module

from alg_desktop.course.model import Course, Exercise
from alg_desktop.course.problems import near_miss
from alg_desktop.course.text.markup import every_question
from alg_desktop.errors import InputError
from alg_desktop.practice.authored import (
    ALL_TOGETHER,
    AUTHORED,
    question_exercises,
    question_title,
    stands_alone,
)
from alg_desktop.practice.question import Question

BY_HAND = "attention-by-hand"  # also has a guided form of its own, in `by_hand`
RECALL = "recall"


@dataclass(frozen=True)
class Kind:
    name: str
    module: str  # holds a function named like the kind
    title: str  # plain
    stars: int = 1  # 1 a concept, 2 a derivation, 3 an implementation
    parameters: Mapping[str, range] = field(default_factory=dict)
    concept: str = ""  # the concept id it serves, when that is not its own name
    from_text: bool = False  # made from the concept's own text, not from random numbers


_KINDS = (
    Kind("symbols", "reading", "Read subscripts and sums"),
    Kind("shapes", "reading", "Read shapes and entries"),
    Kind("broadcasting", "reading", "Broadcast a row and a column"),
    Kind("exp-log", "foundations", "Use exp and log"),
    Kind("probabilities", "foundations", "From counts to probabilities"),
    Kind("mean-variance", "foundations", "Find a mean and a variance"),
    Kind("sine-radians", "foundations", "Go round the circle"),
    Kind("derivative", "foundations", "Measure a slope"),
    Kind("vectors", "linear_algebra", "Scale and add vectors", 1, {"width": range(3, 6)}),
    Kind("vector-norm", "linear_algebra", "Find a vector's length", 1, {"width": range(2, 5)}),
    Kind("dot-product", "linear_algebra", "Work a dot product", 1, {"width": range(2, 6)}),
    Kind("matrix-vector-product", "linear_algebra", "Multiply a matrix by a vector"),
    Kind("matrix-product", "linear_algebra", "Multiply two matrices"),
    Kind("affine-layer", "linear_algebra", "Run an affine layer"),
    Kind("parameter-count", "linear_algebra", "Count parameters", concept="affine-layer"),
    Kind("linear-weight", "linear_algebra", "Convert an nn.Linear weight", concept="affine-layer"),
    Kind("softmax", "probabilities", "Work a softmax", 1, {"scores": range(3, 6)}),
    Kind("softmax-ordering", "probabilities", "Order without calculating"),
    Kind("stable-softmax", "probabilities", "Softmax of huge scores"),
    Kind("temperature", "probabilities", "Change the temperature"),
    Kind("cross-entropy", "probabilities", "Score a prediction"),
    Kind("embeddings", "one_query", "Look up embeddings"),
    Kind("qkv", "one_query", "Match a query to keys", 1, {"keys": range(3, 5)}),
    Kind("attention-pooling", "one_query", "Blend the values", 1, {"keys": range(3, 5)}),
    Kind("scaling", "one_query", "Scale the scores"),
    Kind(BY_HAND, "one_query", "Attention by hand"),
    Kind("learned-projections", "all_queries", "Project to queries, keys and values"),
    Kind("attention-matrix", "all_queries", "Fill in the attention matrix"),
    Kind("self-attention", "all_queries", "Self-attention from start to finish"),
    Kind("causal-mask", "all_queries", "Hide the future"),
    Kind("padding-mask", "all_queries", "Hide the padding"),
    Kind("cross-attention", "all_queries", "Attend to another sequence"),
    Kind("positional-encoding", "positions_and_heads", "Add a position"),
    Kind("rotary-positions", "positions_and_heads", "Turn a query and a key"),
    Kind("multi-head", "positions_and_heads", "Split into heads"),
    Kind("output-projection", "positions_and_heads", "Join the heads"),
    Kind("layer-norm", "transformer", "Normalise a token"),
    Kind("feed-forward", "transformer", "Run the feed-forward layer"),
    Kind("transformer-block", "transformer", "Follow a token through a block"),
    Kind("next-token", "transformer", "Predict the next token"),
    Kind("kv-cache", "transformer", "Use the cache"),
    Kind("grouped-queries", "transformer", "Share keys and values"),
    Kind("real-heads", "transformer", "Read a head's pattern"),
    Kind("predict-attention", "investigations", "Predict where a head looks", concept="real-heads"),
    Kind(
        "name-carrier",
        "investigations",
        "Find the head that carries the name",
        concept="patching",
    ),
    Kind("flip-prediction", "investigations", "Flip the prediction", concept="residual-stream"),
    Kind("residual-stream", "inside_a_model", "Split a prediction among its writers"),
    Kind("logit-lens", "inside_a_model", "Find when the model knows"),
    Kind("induction-heads", "inside_a_model", "Test a head for induction"),
    Kind("patching", "inside_a_model", "Patch one run into another"),
    Kind("gradient-shape", "learning", "Find a gradient"),
    Kind("chain-rule", "learning", "Pass a gradient back", 2),
    Kind("elementwise-backward", "learning", "Go back entry by entry", 2, concept="chain-rule"),
    Kind("affine-backward", "learning", "Go back through an affine layer", 2),
    Kind("gradient-check", "learning", "Check a gradient", 2),
    Kind("softmax-backward", "learning", "Go back through softmax", 2),
    Kind("attention-backward", "learning", "Go back through attention", 2),
    Kind("gradient-descent", "learning", "Take two steps downhill"),
    Kind(RECALL, "recall", "Recall the source", from_text=True),
    Kind("derivation-order", "derivations", "Put the derivation in order", 2, from_text=True),
    Kind("derivation-gaps", "derivations", "Complete the derivation", 2, from_text=True),
)
KINDS: Mapping[str, Kind] = {kind.name: kind for kind in _KINDS}


def kind_of(course: Course, concept_id: str, exercise: Exercise) -> Kind:
    """A course's own question is a kind to itself."""
    if exercise.kind != AUTHORED:
        return KINDS[exercise.kind]
    title = question_title(course.concepts_by_id[concept_id], exercise)
    return Kind(AUTHORED, "", title)


def exercise_problem(exercise: Exercise) -> str | None:
    """Why a course's exercise cannot be made, in words for its author."""
    kind = KINDS.get(exercise.kind)
    if kind is None:
        return f"There is no exercise kind called {exercise.kind}.{near_miss(exercise.kind, KINDS)}"
    for name, value in exercise.parameters.items():
        if name not in kind.parameters:
            takes = ", ".join(kind.parameters) or "none"
            return f"The exercise {kind.name} has no parameter {name}; it takes {takes}."
        allowed = kind.parameters[name]
        if type(value) is not int or value not in allowed:
            return (
                f"{name} of the exercise {kind.name} must be a whole number "
                f"from {allowed[0]} to {allowed[-1]}, not {value!r}."
            )
    return None


def exercises_for(course: Course, concept_id: str) -> tuple[Exercise, ...]:
    """The gate comes first, and is recall only where the concept has no real question."""
    concept = course.concepts_by_id[concept_id]
    usable = [each for each in concept.exercises if exercise_problem(each) is None]
    listed = [each for each in usable if each.kind != RECALL]
    recall = [each for each in usable if each.kind == RECALL]
    by_id = _KINDS if course.match_by_id else ()
    matching = (k for k in by_id if concept_id in (k.name, k.concept) and not k.from_text)
    real = [
        *question_exercises(concept, "gate"),
        *(listed or (Exercise(kind=k.name) for k in matching)),
    ]
    if not real and any(stands_alone(block) for block, _ in every_question(concept)):
        real = [ALL_TOGETHER]
    practice = (each for each in question_exercises(concept, "practice") if each not in real)
    return (*real, *practice, *recall) or (Exercise(kind=RECALL),)


def find_exercise(exercises: Sequence[Exercise], kind: str, key: str) -> Exercise | None:
    """The one with this key, else the first of its kind: the course may have been edited since."""
    same = [each for each in exercises if each.key == key]
    if kind == AUTHORED:  # One of a course's questions never stands in for another.
        return next(iter(same), None)
    return next(iter(same or [each for each in exercises if each.kind == kind]), None)


def make_question(
    course: Course, concept_id: str, exercise: Exercise, seed: int, first_edition: bool = False
) -> Question:
    """The same question for the same seed. Raises `InputError` for too little text, or a fault."""
    from alg_desktop.practice.kinds.draws import draw_fair, draw_fair_question

    if exercise.kind != AUTHORED and (problem := exercise_problem(exercise)):
        raise InputError(problem)
    kind, concept = kind_of(course, concept_id, exercise), course.concepts_by_id[concept_id]
    if kind.name == AUTHORED:
        from alg_desktop.practice.authored.asking import authored_question

        question = authored_question(course, concept, exercise, seed)
    elif kind.from_text:
        question = draw_fair(lambda rng: _generator(kind)(rng, course, concept), seed)
    else:
        question = draw_fair_question(_generator(kind), seed, exercise.parameters, first_edition)
    return replace(
        question,
        title=kind.title,
        stars=kind.stars,
        exercise=exercise,
        concept=concept_id,
        seed=seed,
    )


def _generator(kind: Kind) -> Callable[..., Question]:
    module = import_module(f"alg_desktop.practice.kinds.{kind.module}")
    generator: Callable[..., Question] = getattr(module, kind.name.replace("-", "_"))
    return generator
