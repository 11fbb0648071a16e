"""PDTB-3's pipe format: one relation a line, with character spans into a text that is kept in another file."""

from rheme.document import PdtbRelation, Span

_TYPE, _CONNECTIVE, _SENSES, _ARG1, _ARG2 = 0, 1, (8, 9, 11, 12), 14, 20


def read_pdtb_relations(source: str) -> list[PdtbRelation]:
    """The relations of a pipe file. A line with several senses gives one relation for each."""
    relations = []
    for line in source.splitlines():
        if line.strip():
            fields = line.split("|")
            spans = [_spans(fields[index]) for index in (_CONNECTIVE, _ARG1, _ARG2)]
            senses = [fields[index] for index in _SENSES if fields[index]] or [fields[_TYPE]]
            relations += [PdtbRelation(fields[_TYPE], sense, *spans) for sense in senses]
    return relations


def _spans(field: str) -> tuple[Span, ...]:
    ranges = (part.split("..") for part in field.split(";") if part)
    return tuple((int(start), int(end)) for start, end in ranges)
