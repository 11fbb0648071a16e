"""The parser's network and recipe at toy size, with random weights."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer

import rheme
from rheme.analysis import coreference, heads
from rheme.analysis.labels import MENTION, MENTION_REACH
from rheme.analysis.networks import SHIPPED, OnnxNetworks
from rheme.analysis.parser import Parser
from rheme.analysis.pieces import word_splitter
from rheme.training.bases import Base
from rheme.training.encoder import Encoder
from rheme.training.export import export_pieces
from rheme.training.loop import Schedule, train
from rheme.training.parser import recipe, sources
from rheme.training.parser.batches import Shape, filled, training_arrays
from rheme.training.parser.examples import labelled, unlabelled
from rheme.training.parser.export import READING, TorchNetworks, export_parser
from rheme.training.parser.litbank import head_of, read_litbank
from rheme.training.parser.losses import on_device, parser_losses
from rheme.training.parser.lower import add_lower_heads
from rheme.training.parser.network import AntecedentScorer, CutLabeller, CutScorer, ParserNetwork, RelationHeads
from rheme.training.parser.teaching import taught

TOKENIZER = Tokenizer.from_file(str(SHIPPED / "pieces/tokenizer.json"))
SPLIT = word_splitter(TOKENIZER, READING)
STORY = "Ann bought a boat because she loves the sea. It leaked, so her brother mended it. He was proud."


def toy_base():
    torch.manual_seed(0)
    return Base(torch.randn(TOKENIZER.get_vocab_size(), 64), Encoder(64, 8, depth=1).state_dict())


def toy():
    """As after training, no two parameters are equal. About half of the words are mentions."""
    network = ParserNetwork(toy_base(), 256, dropout=0)
    network.lower = RelationHeads(64)
    with torch.no_grad():
        network.words.lower_scaling += torch.rand(2, 64)
        for parameter in network.parameters():
            parameter += 0.05 * torch.randn_like(parameter)
        network.antecedents.score.bias += 0.5
        network.cuts.score[-1][-1].weight *= 100  # so that no two cuts tie in half precision
    return network.eval()


@pytest.fixture(autouse=True)
def _in_float(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-4), (True, 0.1)])
def test_the_exported_parser_agrees_with_torch_on_every_call(essay, tmp_path, int8, tolerance):
    network, errors = toy(), {}
    export_pieces(network.table, TOKENIZER, tmp_path)
    export_parser(network, tmp_path / "parser", [], [rheme.parse(essay)], int8)

    class Compared(OnnxNetworks):
        def run(self, name, **inputs):
            outputs = super().run(name, **inputs)
            for found, wanted in zip(outputs, TorchNetworks(network, TOKENIZER).run(name, **inputs), strict=True):
                error = np.linalg.norm(found - wanted) / np.linalg.norm(wanted[wanted > -1e3])
                errors[name] = max(errors.get(name, 0), error)
            return outputs

    Parser(Compared(tmp_path / "parser")).parse(rheme.Document(essay, edus=rheme.parse(essay).edus))
    assert errors.pop("pieces") < 0.01
    assert errors.keys() == {path.stem for path in (tmp_path / "parser").glob("*.onnx")}
    assert errors.pop("words") < max(tolerance, 0.02)  # the position tables are exported at a lower rank
    assert max(errors.values()) < tolerance


def test_a_pair_of_mentions_scores_the_same_alone_and_among_blocks_of_others():
    torch.manual_seed(0)
    scorer, vectors, numbers = AntecedentScorer(8).eval(), torch.randn(400, 8), torch.arange(400)
    places = torch.stack([3 * numbers, numbers // 7, numbers % 9, numbers // 350], dim=1)
    logits = scorer(vectors, places)
    for earlier, later in [(0, 1), (63, 64), (44, 300), (100, 191), (351, 399)]:
        alone = scorer(vectors[[earlier, later]], places[[earlier, later]])[1, -2]
        torch.testing.assert_close(logits[later, MENTION_REACH - (later - earlier)], alone)
    assert (logits[[0, 350], :-1] == -1e4).all()  # the first mentions of two texts


def test_in_float_a_text_read_in_stretches_gets_the_very_same_parse(essay, monkeypatch):
    parser = Parser(TorchNetworks(toy(), TOKENIZER))
    document = rheme.Document(text := "\n\n".join([essay] * 3), edus=rheme.parse(text).edus)
    whole = parser.parse(document)
    monkeypatch.setattr(heads, "STRETCH", 40)
    monkeypatch.setattr(heads, "_BATCH", 30)
    monkeypatch.setattr(coreference, "BATCH", 5)
    assert whole.pdtb and whole.chains
    assert parser.parse(document) == whole


def test_teachers_label_a_text_in_a_batch_as_the_parser_reads_it_alone(essay):
    network, texts = toy(), [essay.split("\n\n")[0], STORY, essay.split("\n\n")[1]]
    (rows,) = filled((unlabelled(text, SPLIT, random.Random(0)) for text in texts), Shape(1, 256, 16))
    for text, example in zip(texts, taught([network], rows), strict=True):
        greedy = TorchNetworks(network, TOKENIZER, READING._replace(heads=[""], explored=None)._asdict())
        parsed = Parser(greedy).parse(rheme.Document(text))
        cuts = {(node.first, node.split + 1, node.last + 1) for node in parsed.rst.binary()}
        assert cuts and set(map(tuple, example.discourse.cuts[: len(cuts)].tolist())) == cuts
        assert np.allclose(example.coreference.antecedents.astype(float).sum(1), 1, atol=0.01)


def test_the_parser_learns_a_document_by_heart(tmp_path):
    gold = rheme.parse(STORY)
    (rows,) = filled([labelled(gold, SPLIT, None)], Shape(1, 32, 4))
    assert gold.chains and gold.pdtb and rows.examples[0].tags[:, MENTION].sum() == sum(map(len, gold.chains))
    network, batch = ParserNetwork(toy_base(), 32, dropout=0), on_device(training_arrays(rows), torch.device("cpu"))
    rates = [(list(network.parameters()), 3e-3)]
    learnt = train(network, rates, lambda *_: parser_losses(network, batch), lambda _: {}, Schedule(60, 60), tmp_path)
    alone = TorchNetworks(learnt, TOKENIZER, READING._replace(heads=[""])._asdict())
    assert Parser(alone).parse(rheme.Document(STORY)) == replace(gold, confidence={})
    add_lower_heads(learnt, [gold], SPLIT, Shape(4, 32, 4), Schedule(60, 60), tmp_path / "lower")
    learnt.cuts, learnt.relations = CutScorer().eval(), CutLabeller().eval()  # the lower heads outvote these
    assert Parser(TorchNetworks(learnt, TOKENIZER)).parse(rheme.Document(STORY)) == replace(gold, confidence={})


@pytest.mark.parametrize("teachers", [0, 1])
def test_the_recipe_runs_and_resumes(tmp_path, monkeypatch, teachers):
    gold = rheme.parse(STORY)
    parts = list(sources.excerpts(gold, 2))
    monkeypatch.setattr(sources, "treebanks", lambda *_: sources.Treebanks([gold], parts, parts))
    monkeypatch.setattr(sources, "gum", lambda *_: [gold])
    monkeypatch.setattr(sources, "prose", lambda *_: [STORY])
    for name in ("ALONE", "TEACHER", "STUDENT", "FINISH"):
        monkeypatch.setattr(
            recipe, name, replace(getattr(recipe, name), shape=Shape(4, 48, 4), gum=1, frozen=((0, 0),))
        )
    monkeypatch.setattr(recipe, "_LABELLING", Shape(1, 48, 4))
    monkeypatch.setattr(recipe.os, "cpu_count", lambda: 1)
    first, again = (
        recipe.Recipe(tmp_path, tmp_path, TOKENIZER, 0, False, 1).fit(toy_base(), [toy_base()] * teachers) for _ in "12"
    )
    assert not torch.equal(first.words.encoder.layers[0].up.weight, toy_base().encoder["layers.0.up.weight"])
    torch.testing.assert_close(first.state_dict(), again.state_dict())


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("Mr. John Knightley", "John"),
        ("Mr. Woodhouse 's daughter", "daughter"),
        ("a rather old man of the sea", "man"),
        ("the girl who left", "girl"),
        ("Emma and her father", "and"),
    ],
)
def test_litbanks_mentions_get_the_head_word_that_gum_gives(phrase, head):
    assert phrase.split()[head_of(phrase.split())] == head


def test_litbank_is_read_as_it_would_be_typed(tmp_path):
    words = [(0, "The", "(1"), (1, "cook", "1)"), (2, "left", ""), (3, ".", ""), (0, "She", "(1)"), (1, "'s", "")]
    lines = (f"book\t0\t{number}\t{word}\t_\t{mark}\n" for number, word, mark in words)
    (tmp_path / "book.conll").write_text("#begin document\n" + "".join(lines))
    document = read_litbank(tmp_path / "book.conll")
    assert document.texts(document.sentences) == ["The cook left.", "She's"]
    assert list(map(document.texts, document.chains)) == [["cook", "She"]]
