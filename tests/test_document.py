import pytest

from rheme.document import BinaryNode, Child, RstTree, coarse


def test_nuclei_branch_to_the_right():
    tree = RstTree.of([[Child(i, i, True, "joint-list") for i in range(3)]])
    assert tree.binary() == [BinaryNode(0, 2, 0, "NN", "joint-list"), BinaryNode(1, 2, 1, "NN", "joint-list")]


def test_satellites_come_off_from_the_left_and_then_from_the_right():
    row = [Child(0, 0, False, "a"), Child(1, 1, True, "span"), Child(2, 2, False, "b"), Child(3, 3, False, "c")]
    assert RstTree.of([row]).binary() == [
        BinaryNode(0, 3, 0, "SN", "a"),
        BinaryNode(1, 3, 2, "NS", "c"),
        BinaryNode(1, 2, 1, "NS", "b"),
    ]


def test_a_binary_tree_is_its_own_binary_view():
    nodes = [BinaryNode(0, 3, 1, "SN", "a"), BinaryNode(0, 1, 0, "NN", "b"), BinaryNode(2, 3, 2, "NS", "c")]
    assert RstTree.from_binary(reversed(nodes)).binary() == nodes


@pytest.mark.parametrize(
    ("relation", "kind"),
    [
        ("causal-result", "causal"),
        ("same-unit", "same-unit"),
        ("topic-question", "topic"),
        ("restatement-partial", "restatement"),
        ("Same-Unit", "same-unit"),
        ("consequence-n-e", "cause"),
        ("elaboration-object-attribute-e", "elaboration"),
        ("problem-solution-s", "topic-comment"),
        ("List", "joint"),
    ],
)
def test_relations_of_both_treebanks_have_their_class(relation, kind):
    assert coarse(relation) == kind
