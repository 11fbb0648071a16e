from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
from dollar import documents, dollar
from hypothesis import given, settings
from hypothesis import strategies as st

from rheme import Child, Document, InputError, RstTree
from rheme.document import Mention, coarse
from rheme.learning.extractors import Transitions
from rheme.representations import entity_grid, main_edus, pdtb_matrix, rst_matrix, shallow_rst_matrix, transitions

SIX = ["dollar", "yesterday", "session", "Wall Street", "concern", "market"]


def rows(matrix):
    cells = matrix.cells()
    return [[set(cells.get((row, entity), ())) for entity in matrix.entities] for row in range(matrix.sentences)]


def table(*lines):
    return [[set(cell.split()) for cell in line.split("|")] for line in lines]


def test_the_entity_grid_is_table_1():
    # The paper prints S for `sessions` and X for `traders`, where its marked text has X and S. We follow the text.
    assert str(entity_grid(dollar())).splitlines() == [
        "    dollar  yesterday  session  Wall Street  concern  market  sessions  traders  range  tomorrow  report  GNP"
        "  gyrations  DJIA  spotlight  participants",
        "S1  S       X          O        X            -        -       -         -        -      -         -       -  "
        "  -          -     -          -",
        "S2  S       -          -        -            S        X       X         S        X      X         S       X  "
        "  -          -     -          -",
        "S3  S       X          -        O            -        -       -         -        -      -         -       -  "
        "  S          X     X          O",
    ]


def test_the_pdtb_matrix_is_table_2():
    first = "EntRel.Arg2 Conjunction.Arg1 Contrast.Arg1"
    assert rows(pdtb_matrix(dollar()).only(SIX)) == table(
        "EntRel.Arg1 | EntRel.Arg1 | EntRel.Arg1 | EntRel.Arg1 | |",
        f"EntRel.Arg2 Conjunction.Arg2 Contrast.Arg1 | | | | {first} | {first}",
        "Contrast.Arg2 | Contrast.Arg2 | | Contrast.Arg2 | |",
    )


def test_the_rst_matrix_is_table_3():
    # The paper prints Background.N in S1 as well as in S3, but the relation has one nucleus. S1 is its satellite.
    # It also prints List, which is no coarse class, so the names are kept as they are.
    assert rows(rst_matrix(dollar(), classes=str).only(SIX)) == table(
        "Background.S Temporal.N | Background.S Temporal.N | Temporal.S | Temporal.S | |",
        "List.N Condition.N Contrast.S | | | | List.N Contrast.S | List.N Contrast.S",
        "Contrast.N Background.N Cause.N | Cause.S | | Cause.S | |",
    )


def test_a_cell_with_several_roles_prints_on_several_lines():
    assert str(rst_matrix(dollar()).only(["yesterday", "market"])).splitlines() == [
        "    yesterday     market",
        "S1  Background.S  nil",
        "    Temporal.N",
        "S2  nil           Contrast.S",
        "                  Joint.N",
        "S3  Cause.S       nil",
    ]


def test_the_shallow_matrix_lacks_only_background():
    full = rows(rst_matrix(dollar()))
    assert rows(shallow_rst_matrix(dollar())) == [[cell - {"Background.N", "Background.S"} for cell in r] for r in full]


def test_main_edus_are_those_of_footnote_3():
    assert main_edus(dollar().rst, 0, 6) == [0, 6]
    assert main_edus(dollar().rst, 2, 4) == [2, 3]
    with pytest.raises(ValueError, match="no relation joins"):
        main_edus(dollar().rst, 1, 2)


def test_the_worked_frequency_is_one_in_24():
    shares = transitions(pdtb_matrix(dollar()).only(SIX), split=False).as_dict()
    assert shares["pdtb", "EntRel.Arg1", "Conjunction.Arg2"] == pytest.approx(1 / 24)


def test_every_nucleus_of_a_treebank_list_has_the_role():
    document = dollar()
    document.rst = RstTree.of([[Child(edu, edu, True, "Sequence") for edu in range(7)]])
    assert {role for roles in rst_matrix(document).cells().values() for role in roles} == {"Temporal.N"}
    assert rst_matrix(document).cells().keys() == entity_grid(document).cells().keys()


def test_a_missing_layer_is_named():
    with pytest.raises(InputError, match=r"no mentions; pass it through rheme\.parse"):
        entity_grid(Document("Raw text."))


def sentence_at(document, offset):
    return max(index for index, (start, _) in enumerate(document.sentences) if start <= offset)


def naive_roles(document, kind):
    """(mention, role, set) for every role, straight from the definitions."""

    def inside(spans):
        return [mention for mention in document.mentions if any(a <= mention.start < b for a, b in spans)]

    def scope(spans):
        homes = [sentence_at(document, offset) for a, b in spans for offset in (a, b - 1)]
        return max(homes) - min(homes)

    def nuclei(first, last):
        if first == last:
            return [document.edus[first]]
        node = next(node for node in document.rst.binary() if (node.first, node.last) == (first, last))
        return [edu for child in node.children() if child.nucleus for edu in nuclei(child.first, child.last)]

    if kind == "entity":
        for mention in document.mentions:
            rivals = inside([document.sentences[sentence_at(document, mention.start)]])
            yield mention, min((m.role for m in rivals if m.entity == mention.entity), key="SOX".index), ""
    elif kind == "pdtb":
        for relation in document.pdtb:
            name = relation.sense.split(".")[:2][-1]
            for side in ("Arg1", "Arg2"):
                for mention in inside(getattr(relation, side.lower())):
                    yield mention, f"{name}.{side}", " across" if scope(relation.arg1 + relation.arg2) else " within"
    else:
        for node in document.rst.binary():
            reach = scope(document.edus[node.first : node.last + 1])
            for child, mark in zip(node.children(), node.nuclearity, strict=True):
                for mention in inside(nuclei(child.first, child.last)) * (kind == "rst" or reach <= 1):
                    yield mention, f"{coarse(node.relation).capitalize()}.{mark}", " across" if reach else " within"


def naive_transitions(document, kind, view="", rename=lambda role: role):
    played = [(mention, rename(role), where) for mention, role, where in naive_roles(document, kind)]
    nil = "-" if kind == "entity" else "nil"
    counts, totals = Counter(), Counter()
    for entity, mentions in Counter(mention.entity for mention in document.mentions).items():
        for scope in [""] if kind == "entity" else [" within", " across"]:
            name = kind + view + scope + (" salient" if mentions >= 2 else " other")
            column = [set() for _ in document.sentences]
            for mention, role, where in played:
                if (mention.entity, where) == (entity, scope):
                    column[sentence_at(document, mention.start)].add(role)
            for length in (1, 2, 3) if kind == "entity" else (2, 3):
                for start in range(len(column) - length + 1):
                    for roles in product(*(cell or {nil} for cell in column[start : start + length])):
                        totals[name, length] += 1
                        if kind == "entity" or set(roles) != {nil}:
                            counts[name, *roles] += 1
    return {key: count / totals[key[0], len(key) - 1] for key, count in counts.items()}


@settings(max_examples=80, derandomize=True, deadline=None)
@given(documents())
def test_the_counter_agrees_with_a_naive_oracle(document):
    for represent in (entity_grid, pdtb_matrix, shallow_rst_matrix, rst_matrix):
        matrix = represent(document)
        assert transitions(matrix).as_dict() == pytest.approx(naive_transitions(document, matrix.kind))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(documents(), st.sampled_from(["pdtb", "rst"]))
def test_backing_off_counts_the_transitions_of_coarser_roles_as_well(document, kind):
    expected = naive_transitions(document, kind)
    expected |= naive_transitions(document, kind, " side", lambda role: "*." + role.split(".")[1])
    expected |= naive_transitions(document, kind, " relation", lambda role: role.split(".")[0] + ".*")
    expected |= naive_transitions(document, kind, " presence", lambda role: "*.*")
    as_one = replace(document, mentions=[mention._replace(entity="*") for mention in document.mentions * 2])
    expected |= naive_transitions(as_one, kind, " sentence")
    nodes = document.rst.binary()
    document.confidence = dict(zip(nodes, [0.1, 0.9, 0.3, 0.2], strict=False))
    sizes = [
        "pair" if node.last == node.first + 1 else "short" if node.last < node.first + 7 else "long" for node in nodes
    ]
    names = {
        " confidence": ["*unsure", "*sure", "*doubtful", "*unsure", *["*sure"] * len(nodes)],
        " size": [f"*{node.nuclearity}-{size}" for node, size in zip(nodes, sizes, strict=True)],
    }
    for view, own in names.items() if kind == "rst" else ():
        numbered = RstTree.from_binary([node._replace(relation=str(at)) for at, node in enumerate(nodes)])
        expected |= naive_transitions(
            replace(document, rst=numbered), kind, view, lambda role, own=own: own[int(role[:-2])] + role[-2:]
        )
    assert Transitions(kind, backoff=True)(document).as_dict() == pytest.approx(expected)


def test_with_coreference_a_pronoun_goes_on_in_the_column_of_its_noun():
    document = Document("Ann ran. She fell.", sentences=[(0, 8), (9, 18)], mentions=[Mention(0, 3, "ann", "S")])
    with pytest.raises(InputError, match="has no chains"):
        Transitions("entity", entities="coreference")(document)
    document = replace(document, pronouns=[Mention(9, 12, "she", "S")], chains=[((0, 3), (9, 12))])
    assert Transitions("entity", entities="coreference")(document).as_dict()["entity salient", "S", "S"] == 1
    assert Transitions("entity")(document).as_dict()["entity other", "S", "-"] == 1
