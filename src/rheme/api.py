"""The public functions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rheme.analysis.analyser import analyser
from rheme.document import Document, Score, Span
from rheme.formats.files import read as read
from rheme.formats.files import write as write
from rheme.formats.layers import checked, located
from rheme.models.loading import Model, load_scorer
from rheme.parallel import core_count, on_cores


def score(text: str | Document, model: Model = "general", *, jobs: int | None = None) -> Score:
    """How well a text hangs together, with its weak links. A long text is spread over `jobs` cores."""
    return load_scorer(model).score(_document(text), core_count(jobs))


def score_many(
    texts: Iterable[str | Document], model: Model = "general", *, jobs: int | None = None
) -> Iterator[Score]:
    """`score` for each text, lazily and in order."""
    scorer = load_scorer(model)
    return on_cores(scorer.score, _documents(texts), core_count(jobs), scorer.quick)


def parse(
    text: str | Document, *, edus: Sequence[Span] | Sequence[str] | None = None, jobs: int | None = None
) -> Document:
    """A text's sentences, nouns, EDUs, RST tree and PDTB relations.

    The layers that a `Document` already has are kept, and so are `edus`, given as spans or as their texts.
    """
    document = _document(text)
    if edus is not None:
        document = checked(replace(document, edus=located(document.text, edus, "edus")))
    return analyser().analyse(document, threads=core_count(jobs))


def parse_many(texts: Iterable[str | Document], *, jobs: int | None = None) -> Iterator[Document]:
    """`parse` for each text, lazily and in order."""
    return on_cores(analyser().analyse, _documents(texts), core_count(jobs))


def _document(text: str | Document) -> Document:
    if isinstance(text, str):
        return Document(text)
    if isinstance(text, Document):
        return checked(text)
    raise TypeError(f"expected a str or a Document, and got {type(text).__name__}")


def _documents(texts: Iterable[str | Document]) -> Iterator[Document]:
    if isinstance(texts, str):
        raise TypeError("expected many texts, and got one str; put it in a list, or call score or parse")
    return map(_document, texts)
