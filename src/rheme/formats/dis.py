"""The bracketed `dis` format of RST-DT and GUM. It counts leaves from 1."""

import re

from rheme.document import Child, RstTree
from rheme.errors import InputError

_TOKEN = re.compile(
    r"\(\s*text\s+_!(?P<text>.*?)_!\s*\)|\(\s*(?:span|leaf)\s+(?P<first>\d+)(?:\s+(?P<last>\d+))?\s*\)"
    r"|\(\s*rel2par\s+(?P<relation>[^\s()]+)\s*\)|\(\s*(?P<role>Root|Nucleus|Satellite)\b|(?P<close>\))",
    re.DOTALL,
)


def read_dis_tree(source: str) -> tuple[list[str], RstTree]:
    """The text of each EDU, and the tree over them."""
    edus, nodes = [], []
    stack: list[tuple[Child, list[Child]]] = []
    for token in _TOKEN.finditer(source):
        if token["role"]:
            stack.append((Child(0, 0, token["role"] != "Satellite", "span"), []))
            continue
        if not stack:
            raise InputError("the dis file has a bracket outside its Root")
        node, children = stack.pop()
        if token["close"]:
            nodes += [children] * (len(children) > 1)
            if stack:
                stack[-1][1].append(node)
            continue
        if token["first"]:
            node = node._replace(first=int(token["first"]) - 1, last=int(token["last"] or token["first"]) - 1)
        elif token["relation"]:
            node = node._replace(relation=token["relation"])
        else:
            edus.append(token["text"])
        stack.append((node, children))
    if stack or not edus:
        raise InputError("the dis file ends before its tree does")
    return edus, RstTree.of(nodes)
