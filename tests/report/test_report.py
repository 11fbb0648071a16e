"""What the pages say, read without a browser."""

import math
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from dollar import documents, dollar
from hypothesis import given, settings
from hypothesis import strategies as st

import rheme
from rheme import BinaryNode, Child, Document, Mention, RstTree
from rheme.experiments.results import Comparison, Evaluation, Figure, Result
from rheme.learning.loading import SHIPPED_SCORERS, load_scorer
from rheme.report import evaluation_html, notebook_html, report_html
from rheme.report.chains import entity_chains
from rheme.report.figures import MOST_SENTENCES
from rheme.report.outline import DEEPEST, outline
from rheme.report.overview import distribution
from rheme.report.pages import article
from rheme.report.review import review
from rheme.report.thread import thread


def soup(html):
    return BeautifulSoup(html, "html.parser")


def texts(html, selector):
    return [" ".join(element.text.split()) for element in html.select(selector)]


def in_notebook(document):
    return soup(soup(notebook_html(document)).iframe["srcdoc"])


def test_the_score_stands_on_its_scale_and_a_weak_link_has_its_reason(dollar_review, planted):
    html = soup(article(dollar_review, planted))
    assert texts(html, ".headline") == ["4.00 on a scale of 1 to 5", "1 place to check"]
    assert "75.0%" in html.select_one(".ruler")["style"]
    assert texts(html, ".sentence") == dollar().texts(dollar().sentences)
    assert texts(html, ".strength") == ["Link of strength 0.86", "Link of strength 0.01"]
    assert texts(html, "#sentence-3.weak .reason") == ["This moves away from your subject. It changes the subject."]
    assert html.select("#sentence-2 .rail.broken") and not html.select("#sentence-1 .rail.broken")


@pytest.mark.parametrize("model", SHIPPED_SCORERS)
def test_a_report_has_the_verdict_that_score_gives(model):
    text = "# Hours\n\nThe **library** shuts at five. Octopuses have three hearts.\n\n```python\nx = 1\n```\n"
    found = review(load_scorer(model), Document(text))
    own = replace(found.score, weak_links=()) if found.borrowed_links else found.score
    assert own == rheme.score(text, model, jobs=1)
    assert found.document.rst is not None and found.document.pdtb is not None


def test_a_scorer_without_links_or_scale_is_shown_with_the_shipped_links(planted):
    class Ranker(type(planted)):
        scale = None

        def analyse(self, document, threads=1, relations=False):
            return replace(super().analyse(document), links=None)

    html = soup(report_html("The shop shut.\nWe went home.", Ranker(), jobs=1))
    assert len(html.select(".strength")) == 1 and not html.select(".ruler")
    assert "do not enter this model’s score" in html.text


def test_a_heading_has_no_link(planted):
    text = "We met.\n\nA heading\n\nWe left."
    html = soup(report_html(Document(text, asides=[(9, 18)]), planted))
    assert [item.parent["id"] for item in html.select(".strength")] == ["sentence-3"]


@pytest.mark.parametrize(("text", "note"), [("", "no words"), ("Это совсем не английский текст.", "not in English")])
def test_a_text_without_a_score_says_why(text, note):
    html = soup(report_html(text))
    assert note in html.select_one(".notice").text and not html.select(".score")
    assert texts(html, ".prose") == [text]


def test_chains_are_the_entities_of_two_sentences_or_more():
    chains = {chain.name: chain.sentences for chain in entity_chains(dollar())}
    assert chains == {"dollar": [0, 1, 2], "yesterday": [0, 2], "Wall Street": [0, 2]}


def test_chains_follow_pronouns_and_leave_out_vague_words():
    text = "Ann has a way. She likes that way. I met her. I left."
    places = {"Ann": [(0, 3)], "way": [(10, 13), (30, 33)], "she": [(15, 18), (41, 44)], "I": [(35, 36), (46, 47)]}
    words = {name: [Mention(*span, name.lower(), "X") for span in spans] for name, spans in places.items()}
    document = Document(
        text,
        sentences=[(0, 14), (15, 34), (35, 45), (46, 53)],
        mentions=words["Ann"] + words["way"],
        pronouns=words["she"] + words["I"],
        chains=[(*places["Ann"], *places["she"]), tuple(places["I"])],
    )
    assert [chain[:2] for chain in entity_chains(document)] == [("Ann", [0, 1, 2])]


def test_the_page_gives_each_relations_confidence_and_marks_the_low_ones():
    document = dollar()
    document.confidence = {document.rst.binary()[-1]: 0.31, document.pdtb[0]: 0.87}
    page = notebook_html(document)
    assert "31%?" in page and "87%" in page and "87%?" not in page


def test_nested_mentions_neither_lose_nor_double_text():
    spans = [(0, 8, "a"), (4, 8, "b"), (10, 18, "a"), (14, 18, "b")]
    mentions = [Mention(*span, "X") for span in spans]
    document = Document("red door. red door.", sentences=[(0, 9), (10, 19)], mentions=mentions)
    lines = thread(document, entity_chains(document))
    assert ["".join(text for text, _ in line.pieces) for line in lines] == ["red door."] * 2


@given(documents())
def test_the_outline_holds_each_edu_once_and_every_satellite_with_its_nucleus(document):
    steps = outline(document).steps
    assert [step.edu for step in steps if step.kind == "edu"] == list(range(len(document.edus)))
    expected = set()
    for node in document.rst.binary():
        if node.nuclearity != "NN":
            nucleus, satellite = node.children()[:: 1 if node.nuclearity == "NS" else -1]
            expected.add((satellite, nucleus[:2]))
    assert {step.unit[:2] for step in steps if step.unit and step.unit.nucleus} == expected
    enclosing = []
    for step in steps:
        if step.kind == "open":
            enclosing.append(step.unit.child)
        elif step.kind == "close":
            enclosing.pop()
        else:
            assert all(child.first <= step.edu <= child.last for child in enclosing)
    assert not enclosing


def chain_of(size, nuclearity):
    tree = RstTree.from_binary(BinaryNode(at, size - 1, at, nuclearity, "r") for at in range(size - 1))
    return Document("a " * size, edus=[(2 * at, 2 * at + 1) for at in range(size)], rst=tree)


def test_a_binary_chain_of_nuclei_is_one_list_but_an_annotated_nesting_is_kept():
    assert [step.unit.place for step in outline(chain_of(4, "NN")).steps] == [(1, 4), (2, 4), (3, 4), (4, 4)]
    nodes = [[(0, 0), (1, 1), (2, 3)], [(2, 2), (3, 3)]]
    nested = RstTree.of([Child(*span, True, "r") for span in row] for row in nodes)
    assert outline(replace(chain_of(4, "NN"), rst=nested)).depth == 2


def test_a_tree_thousands_deep_is_whole_and_nests_no_deeper_than_browsers_allow():
    found = outline(chain_of(3000, "NS"))
    assert found.depth == DEEPEST
    assert sum(step.unit is not None for step in found.steps) == 2999


def test_the_grid_and_the_graph_are_those_of_the_papers_example():
    html = in_notebook(dollar())
    assert texts(html, ".grid thead th")[1:] == ["dollar", "yesterday", "Wall Street"]
    assert texts(html, ".grid td") == ["S", "X", "X", "S", "", "", "S", "X", "O"]
    assert [figure["data-kind"] for figure in html.select(".figure")] == [
        *("pdtb", "shallow-rst", "rst"),
        *("sentence", "edu", "connected-edu"),
    ]
    assert texts(html, "[data-kind=sentence] li small") == ["→ 2, 3", "→ 3"]
    assert len(html.select("[data-kind=sentence] path")) == 3


def test_figures_that_are_left_out_are_said_to_be():
    size = MOST_SENTENCES + 1
    document = Document("a " * size, sentences=[(2 * at, 2 * at + 1) for at in range(size)], mentions=[])
    html = notebook_html(document)
    assert "up to 1,000 sentences" in html and "sentence-1001" in html


@settings(max_examples=25)
@given(documents(4), st.sets(st.sampled_from(["sentences", "mentions", "rst", "pdtb"])))
def test_a_notebook_shows_the_text_whichever_layers_it_has(document, missing):
    html = in_notebook(replace(document, **dict.fromkeys(missing)))
    shown = texts(html, ".sentence") or texts(html, ".edu .words") or texts(html, ".prose")
    assert " ".join(shown) == document.text
    assert not html.select(".verdict, .strength")


def test_characters_that_html_cannot_hold_are_marked(planted):
    assert "a\ufffd b\ufffd" in report_html("It is a\x00 b\ud800.", planted).encode().decode()


@given(st.lists(st.floats(-50, 50).map(lambda x: round(x, 4)), min_size=1), st.sampled_from([None, (0, 1), (1, 5)]))
def test_each_score_is_counted_in_the_bin_that_holds_it(scores, scale):
    edges, counts, _ = distribution(scores, scale)
    assert len(counts) <= 21 and edges[0] <= min(scores) and max(scores) <= edges[-1]
    tops = [*edges[1:-1], math.inf]
    assert counts == [sum(low <= score < top for score in scores) for low, top in zip(edges, tops, strict=False)]


def test_a_round_score_falls_in_the_bin_that_starts_at_it():
    edges, counts, _ = distribution([0.3, 1.0], (0, 1))
    assert [edge for edge, count in zip(edges, counts, strict=False) if count] == [0.3, 0.9]


def test_an_evaluation_shows_intervals_tests_and_confusions():
    ours = {"accuracy": Figure(75, 70, 80, 2), "spearman": Figure(-0.25, -0.5, 0, math.nan)}
    results = [
        Result("<b>rst", ours, [[3, 1], [0, 0]], {"accuracy": 59.9}, settings=[{"rate": 0.01}]),
        Result("majority", {"accuracy": Figure(50, 40, 60, 1)}, control=True),
    ]
    tests = [Comparison("<b>rst", "majority", 0.0004)]
    evaluation = Evaluation("classification", "8 texts.", list(ours), results, tests, ["low", "<high>"], title="Yelp")
    html = soup(evaluation_html([evaluation]))
    assert texts(html, ".figures td.numeric") == [
        "75.0 ± 2.0 70.0 to 80.0 published: 59.9",
        "−0.25 ± ? −0.50 to 0.00",
        "50.0 ± 1.0 40.0 to 60.0",
        "undefined",
    ]
    assert "--low:clamp(0%,75.0%" in html.select_one(".interval")["style"]
    assert texts(html, ".comparisons td") == ["<b>rst", "majority", "< 0.001", "significant"]
    assert texts(html, ".confusion [scope=row]") == ["low", "<high>"]
    assert texts(html, ".confusion td[style]") == ["3", "1", "0", "0"]
    assert "rate = 0.01" in html.text
