"""The encoder and both link networks at toy size, with random weights."""

import random

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from rheme.analysis.links.inputs import link_window
from rheme.analysis.networks import OnnxNetworks
from rheme.training import exported_encoder
from rheme.training.bases import Base, base_of, in_eight_bits
from rheme.training.encoder import Encoder
from rheme.training.links import recipe
from rheme.training.links.batches import ENDS, WINDOW, Encoded, encoded, packed
from rheme.training.links.examples import draw_example
from rheme.training.links.export import export_fast, export_links
from rheme.training.links.fast_network import FastNetwork
from rheme.training.links.lessons import ORDER
from rheme.training.links.network import LinkNetwork
from rheme.training.links.topics import FORM, TOPIC
from rheme.training.rounding import STEPS, rounded

WINDOWS = [
    link_window(sentences, [0, 2, 3][: len(sentences)], 0, ENDS)
    for sentences in ([[50, 60, 70, 8], [9], [60, 70, 12]], [[90]], [[5, 6] * 30, [7] * 9])
]


def toy_base(width=128):
    torch.manual_seed(0)
    encoder = Encoder(width, WINDOW, depth=2)
    torch.nn.init.normal_(encoder.positions)
    codes, scales = in_eight_bits(torch.randn(100, width))
    return Base(codes * scales, encoder.state_dict())


def verdicts(network, windows):
    examples = [Encoded(w, [[0.0] * 10] * (n := w.homes.max() + 1), [-1] * n, [True] * n) for w in windows]
    batch, places = packed(examples, 1)
    with torch.no_grad():
        if isinstance(network, FastNetwork):
            found = network(batch.pieces, batch.marks, batch.roles, batch.pooling(), batch.sentence_windows)
        else:
            found = network(batch, batch.pooling())
    return [found.logits[place].numpy() for place in places]


def test_the_encoder_gives_what_the_stock_one_gives():
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_attention_heads": 1, "intermediate_size": 256, "num_hidden_layers": 2}
    relative = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]}
    shared = {"share_att_key": True, "norm_rel_ebd": "layer_norm", "position_biased_input": False}
    stock = DebertaV2Model(DebertaV2Config(vocab_size=50, initializer_range=0.2, **sizes, **relative, **shared)).eval()
    encoder = Encoder(64, WINDOW, depth=2).eval()
    encoder.load_state_dict(base_of(stock.state_dict()).encoder)
    ids = torch.randint(1, 50, (1, 200))
    found = encoder(stock.embeddings.word_embeddings(ids))
    torch.testing.assert_close(found, stock(ids).last_hidden_state, atol=1e-3, rtol=0)


@pytest.mark.parametrize(("kind", "tolerance"), [("float", 0.01), ("int8", 0.05), ("fast", 0.02)])
def test_each_exported_window_gets_what_it_got_packed_with_others(tmp_path, monkeypatch, kind, tolerance):
    monkeypatch.setattr(exported_encoder, "RANK", 64)  # random positions are not smooth
    monkeypatch.setattr("rheme.training.export._FEWEST_WEIGHTS", 10_000)
    base = toy_base()
    network = (FastNetwork(base.table[:, : TOPIC + FORM]) if kind == "fast" else LinkNetwork(base)).eval()
    if kind == "fast":
        export_fast(network, WINDOWS[0], tmp_path)
    else:
        export_links(network, WINDOWS, tmp_path, kind == "int8")
    for window, wanted in zip(WINDOWS, verdicts(network, WINDOWS), strict=True):
        inputs = {"pieces": window.pieces} if kind == "fast" else {"vectors": base.table[window.pieces].numpy()}
        signals = {"marks": window.marks, "roles": window.roles, "pooling": window.pooling()}
        found = OnnxNetworks(tmp_path).run("links", **inputs, **signals)[0]
        assert np.linalg.norm(found - wanted) < tolerance * np.linalg.norm(wanted)


def test_the_exported_encoder_has_no_operator_whose_last_bits_vary(tmp_path):
    export_links(LinkNetwork(toy_base()).eval(), WINDOWS, tmp_path, True)
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath, options.log_severity_level = str(tmp_path / "fused.onnx"), 3
    onnxruntime.InferenceSession(tmp_path / "links.onnx", options)
    operators = {node.op_type for node in onnx.load(tmp_path / "fused.onnx").graph.node}
    assert "Exp" in operators
    assert not [name for name in operators if "Softmax" in name or "Norm" in name]


def test_rounding_in_turn_keeps_the_grid_and_errs_less_than_plain_rounding():
    torch.manual_seed(0)
    inputs, weights = torch.randn(500, 8) @ torch.randn(8, 100) + 0.1 * torch.randn(500, 100), torch.randn(20, 100)
    grid = weights.abs().amax(1, keepdim=True) / STEPS
    found, plain = rounded(weights, inputs.T @ inputs), (weights / grid).round() * grid
    torch.testing.assert_close(found / grid, (found / grid).round().clamp(-STEPS, STEPS))
    assert (inputs @ (found - weights).T).norm() < 0.5 * (inputs @ (plain - weights).T).norm()


def test_the_students_learn_a_teachers_verdicts(link_corpus, word_tokenizer, tmp_path, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    teacher = LinkNetwork(toy_base(64))
    teacher.head.kinds.bias.data[7] = 9
    run = recipe.Recipe(link_corpus, word_tokenizer, lambda read: {}, tmp_path, steps=20)
    students = run.from_teacher(
        recipe.Students(toy_base(), toy_base().table, 64), teacher, recipe.STUDENTS._replace(rows=1, length=150)
    )
    window = encoded(draw_example(link_corpus, ORDER, random.Random(0)), word_tokenizer).window
    for network in (students.links, students.fast):
        assert set(verdicts(network, [window])[0].argmax(1)) == {7}
