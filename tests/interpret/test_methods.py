"""Each method against a plain pass with one hook, on tiny models of every causal form."""

import numpy as np
import pytest

from alg_desktop import nn
from alg_desktop.errors import Cancelled, InputError
from alg_desktop.interpret import findings, sweeps
from alg_desktop.interpret.contributions import contributions
from alg_desktop.interpret.lens import Lens, lens
from alg_desktop.interpret.links import LabLink
from alg_desktop.interpret.ranking import attention_to, by_size, without_first
from alg_desktop.interpret.sweeps import Sweep, completed, patch_each, switch_off_each
from alg_desktop.interpret.target import Target
from alg_desktop.interpret.trace import trace
from alg_desktop.pretrained import held, recorder
from alg_desktop.pretrained.model import Model
from alg_desktop.transformer.forward import Steps, forward
from alg_desktop.transformer.hooks import Tape
from tests.pretrained.in_memory import in_memory
from tests.pretrained.miniature import write_miniature

FORMS = {
    "gpt2": ("gpt2", {}),
    "gpt2 untied": (
        "gpt2",
        {"tie_word_embeddings": False, "scale_attn_by_inverse_layer_idx": True},
    ),
    "gpt2 unmasked": ("gpt2", {"is_causal": False}),
    "llama": ("llama", {}),
    "llama with biases": ("llama", {"attention_bias": True, "mlp_bias": True, "head_dim": 4}),
    "mistral": ("llama", {"model_type": "mistral", "tie_word_embeddings": True}),
    "qwen2": ("llama", {"model_type": "qwen2"}),
}
TEXT, OTHER = [5, 9, 30, 7, 9, 12], [5, 9, 41, 7, 8, 12]
TARGET = Target(3, 11)


@pytest.fixture(scope="module", params=FORMS)
def model(request, tmp_path_factory):
    family, changes = FORMS[request.param]
    return Model(write_miniature(tmp_path_factory.mktemp("model"), family, **changes))


@pytest.fixture
def traced(tmp_path):
    return trace(Model(write_miniature(tmp_path)), TEXT)


def plain_pass(model, ids, outputs):
    """The tape of a pass in which each head in `outputs` gives that."""

    def tap(name, layer, value):
        value = value.copy()
        for (at, head), output in outputs.items():
            if (name, layer) == ("heads", at):
                value[head] = output
        return value

    forward(model.config, in_memory(model), np.array(ids), tap=(tape := Tape(tap)))
    return tape.used


@pytest.mark.parametrize("target", [TARGET, Target(3)])
@pytest.mark.parametrize("off", [(), ((1, 2),)])
def test_contributions_add_up_to_the_logit(model, target, off):
    found = contributions(trace(model, TEXT, off), target)
    logits = plain_pass(model, TEXT, dict.fromkeys(off, 0))["logits", 0][-1]
    assert found.logit == pytest.approx(target.logit(logits), abs=1e-4)
    assert sum(part.amount for part in found.ranked()) == pytest.approx(found.logit, abs=1e-4)
    assert (abs(found.heads[1, 2]) < 1e-6) == bool(off)


def test_the_lens_unembeds_the_stream_after_each_layer(model):
    tape, steps = plain_pass(model, TEXT, {}), Steps(model.config, in_memory(model))
    expected = [nn.softmax(steps.unembed(tape["stream", layer][-1])) for layer in range(3)]
    np.testing.assert_allclose(lens(trace(model, TEXT)).probabilities, expected, atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("off", [(), ((0, 1), (2, 3))])
@pytest.mark.parametrize("rows_at_once", [18, 1024])
def test_sweeps_match_a_whole_pass_for_each_head(model, off, rows_at_once, monkeypatch):
    monkeypatch.setattr(sweeps, "_ROWS_AT_ONCE", rows_at_once)
    zeros, first = dict.fromkeys(off, 0), trace(model, TEXT, off)
    switched = completed(switch_off_each(first, TARGET))
    patched = completed(patch_each(first, trace(model, OTHER, off), TARGET))
    source = plain_pass(model, TEXT, zeros)
    for head in np.ndindex(3, 4):
        for sweep, ids, output in (
            (switched, TEXT, 0),
            (patched, OTHER, source["heads", head[0]][head[1]]),
        ):
            logits = plain_pass(model, ids, zeros | {head: output})["logits", 0][-1]
            assert sweep.logits[head] == pytest.approx(TARGET.logit(logits), abs=1e-4)
            assert sweep.chances[head] == pytest.approx(nn.softmax(logits)[3], abs=1e-5)


def test_a_sweep_fills_in_as_it_goes_and_can_be_cancelled(traced):
    assert [each.done for each in switch_off_each(traced, TARGET)] == [4, 8, 12]
    stop = []
    sweep = switch_off_each(traced, TARGET, lambda: bool(stop))
    assert findings.switch_off_finding(traced, next(sweep)).startswith("After 4 of 12 heads")
    stop.append(True)
    with pytest.raises(Cancelled):
        next(sweep)


def test_a_model_too_large_to_hold_gives_the_same_numbers(model, monkeypatch):
    monkeypatch.setattr(held, "HELD_NUMBERS", 3000)
    partly = Model(model.folder)
    np.testing.assert_allclose(trace(partly, TEXT).logits, trace(model, TEXT).logits, atol=1e-4)
    assert 0 < sum(each.size for each in partly.held._matrices.values()) <= 3000


@pytest.mark.parametrize("kept", [0, 2**24])
def test_heads_are_ranked_by_their_attention_to_a_token(model, kept, monkeypatch):
    monkeypatch.setattr(recorder, "KEPT_WEIGHTS", kept)
    run = model.run(TEXT)
    maps = np.array([[run.weights(layer, head) for head in range(4)] for layer in range(3)])
    queries = [3, 4, 5] if model.config.causal else [0, 1, 3, 4, 5]
    np.testing.assert_allclose(attention_to(run, 2), maps[..., queries, 2].mean(-1), atol=1e-5)
    np.testing.assert_allclose(attention_to(run, 2, 3), maps[..., 3, 2], atol=1e-5)
    assert by_size(np.array([[1, np.nan], [3, -4]])) == [((1, 0), 3), ((0, 0), 1), ((1, 1), -4)]


def test_leaving_out_the_first_token_is_masking_its_key():
    q, k = np.random.default_rng(0).normal(size=(2, 5, 3))
    whole = nn.attention_weights(q, k, nn.causal_mask(5, 5))
    rest = nn.attention_weights(q[1:], k[1:], nn.causal_mask(4, 4))
    np.testing.assert_allclose(without_first(whole), rest)


@pytest.mark.parametrize(
    ("leaders", "settles", "words"),
    [
        ([3, 3, 3], 0, "best guess from layer 0 on"),
        ([11, 3, 3], 1, "from layer 1 on"),
        ([3, 11, 3], 2, "only in the last layer"),
        ([11, 3, 11], None, "ends as guess number 2"),
    ],
)
def test_the_lens_finding_names_where_a_guess_settles_for_good(traced, leaders, settles, words):
    chances = np.zeros((3, 12))
    chances[:, [3, 11]] = 0.2
    chances[range(3), leaders] = 0.8
    assert Lens(chances).settles(3) == settles
    assert words in findings.lens_finding(traced, Lens(chances), Target(3))


def swept(logit, changes):
    logits = np.full((3, 4), float(logit))
    for head, change in changes.items():
        logits[head] += change
    return Sweep(TARGET, logit, 0.5, logits, np.full((3, 4), 0.5))


@pytest.mark.parametrize(
    ("logit", "changes", "words"),
    [
        (4, {(1, 2): -2, (0, 1): 3}, "Layer 1, head 2 is needed most"),
        (-4, {(1, 2): -2, (0, 1): 3}, "Layer 0, head 1 is needed most"),
        (4, {(1, 2): -0.1, (0, 1): 3}, "No single head"),
    ],
)
def test_a_head_is_needed_only_if_losing_it_hurts(traced, logit, changes, words):
    assert words in findings.switch_off_finding(traced, swept(logit, changes))


@pytest.mark.parametrize(
    ("gap", "changes", "words"),
    [
        (
            4,
            {(1, 2): 2, (0, 1): -3},
            "Layer 1, head 2 carries most: patched in, it brings back 50%",
        ),
        (
            -4,
            {(1, 2): 2, (0, 1): -3},
            "Layer 0, head 1 carries most: patched in, it brings back 75%",
        ),
        (4, {(1, 2): 0.1}, "No single head"),
        (0.01, {(1, 2): 1}, "nothing to bring back"),
    ],
)
def test_a_head_carries_only_what_moves_towards_the_first_text(traced, gap, changes, words):
    second = float(TARGET.logit(traced.logits)) - gap
    assert words in findings.patch_finding(traced, swept(second, changes))


def test_a_link_keeps_awkward_text_and_names_a_wrong_part():
    link = LabLink("follow", "a (b) & c=d?\n+é", target=" Mia", layer=0)
    assert LabLink.parse(link.url) == link
    assert not set(" ()\n") & set(link.url)
    with pytest.raises(InputError, match="wrong layer"):
        LabLink.parse("lab:heads?text=a&layer=first")
