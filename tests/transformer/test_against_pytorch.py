"""Our loss and gradients beside those of PyTorch, on transformers' own GPT-2 and Llama."""

import json
import subprocess

import numpy as np
import pytest

from alg_desktop import nn
from alg_desktop.transformer.forward import forward
from tests.pretrained.in_memory import in_memory
from tests.pretrained.real import pytorch_python, require_extra
from tests.transformer.forms import IDS, NEXT, gradients

require_extra()

from alg_desktop.pretrained.layout import file_tensors  # noqa: E402
from alg_desktop.pretrained.model import Model  # noqa: E402
from tests.pretrained.variants import write_variant  # noqa: E402

NAMES = ("gpt2", "gpt2 untied, relu", "llama", "llama tied, wide heads", "llama biases", "qwen2")
_PEER = """
import json, sys, numpy, torch, transformers
folders, ids, targets = json.load(sys.stdin)
for folder in folders:
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, attn_implementation="eager")
    logits = model(torch.tensor(ids)).logits
    loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), torch.tensor(targets).flatten())
    loss.backward()
    prefix = model.base_model_prefix + "."
    grads = {n.removeprefix(prefix): p.grad.numpy() for n, p in model.named_parameters()}
    numpy.savez(folder + "/peer.npz", loss=loss.item(), **grads)
"""


@pytest.mark.slow
def test_the_loss_and_every_gradient_agree(tmp_path):
    folders = [write_variant(tmp_path / str(index), name) for index, name in enumerate(NAMES)]
    job = json.dumps([list(map(str, folders)), IDS.tolist(), NEXT.tolist()])
    subprocess.run([pytorch_python(), "-c", _PEER], input=job, text=True, check=True)
    for folder in folders:
        model = Model(folder)
        config, weights = model.config, in_memory(model)
        ours = file_tensors(config, gradients(config, weights))
        ours["loss"] = nn.cross_entropy_from_logits(forward(config, weights, IDS), NEXT)
        with np.load(folder / "peer.npz") as theirs:
            assert ours.keys() == set(theirs)
            for name, grad in ours.items():
                np.testing.assert_allclose(grad, theirs[name], rtol=1e-4, atol=1e-5, err_msg=name)
