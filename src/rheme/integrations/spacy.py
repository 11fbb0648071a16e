"""A spaCy component: `nlp.add_pipe("rheme")`.

spaCy imports this module whenever it makes a pipeline, so rheme's own machinery is imported only when a text comes.
"""

from __future__ import annotations

import json
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from rheme.document import Document, Score, WeakLink
from rheme.extras import needs_extra

with needs_extra("spacy", "the spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from rheme.scorers.scorer import Scorer

# The results are kept as JSON, which survives `Doc.to_bytes` as it is. The extensions are views of them.
_SCORE, _PARSE = "rheme.score", "rheme.parse"


@Language.factory(
    "rheme",
    default_config={"model": "general", "parse": True, "jobs": 1},
    assigns=["doc._.coherence", "doc._.rheme_score", "doc._.rheme_parse", "span._.weak_link", "doc.spans"],
)
def make_component(nlp: Language, name: str, model: str | None, parse: bool, jobs: int | None) -> Component:
    """`model` is a shipped scorer, a trained model's folder, or `None` for no score. `jobs=None` uses every core."""
    return Component(model, parse, jobs)


class Component:
    """Reads `doc.text` alone, so it needs no other component and changes none of their annotation."""

    def __init__(self, model: str | None, parse: bool, jobs: int | None) -> None:
        self.model, self.parse, self.jobs = model, parse, jobs
        add_extensions()

    @cached_property
    def _scorer(self) -> Scorer | None:
        from rheme.learning.loading import load_scorer

        return None if self.model is None else load_scorer(self.model)

    def __call__(self, doc: Doc) -> Doc:
        (done,) = self.pipe([doc])
        return done

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        from rheme.running.cores import on_cores

        add_extensions()  # a worker process gets the component without making it
        waiting: deque[Doc] = deque()

        def texts() -> Iterator[str]:
            for doc in docs:
                waiting.append(doc)
                yield doc.text

        quick = self._scorer is not None and self._scorer.quick and not self.parse
        for data, spans in on_cores(partial(_annotations, self._scorer, self.parse), texts(), self.jobs, quick):
            doc = waiting.popleft()
            doc.user_data.update(data)
            for name, bounds in spans.items():
                doc.spans[name] = [_span(doc, *each) for each in bounds]
            yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """A trained model is copied, so that the pipeline works without its first folder."""
        from rheme.learning.loading import SHIPPED_SCORERS

        copy = Path(path) / "model"
        if (
            self.model is not None
            and self.model not in SHIPPED_SCORERS
            and Path(self.model).resolve() != copy.resolve()
        ):
            shutil.copytree(self.model, copy, dirs_exist_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Component:
        from rheme.learning.loading import SHIPPED_SCORERS

        if self.model is not None and self.model not in SHIPPED_SCORERS and (Path(path) / "model").is_dir():
            self.model = str((Path(path) / "model").resolve())
            vars(self).pop("_scorer", None)
        return self


def add_extensions() -> None:
    """Call this to read stored docs in a program that has no pipeline with the component."""
    if not Span.has_extension("weak_link"):
        Doc.set_extension("coherence", getter=_coherence, force=True)
        Doc.set_extension("rheme_score", getter=_score, force=True)
        Doc.set_extension("rheme_parse", getter=_parse, force=True)
        Span.set_extension("weak_link", getter=_weak_link)


def _examine(scorer: Scorer | None, parse: bool, text: str, threads: int) -> tuple[Score | None, Document | None]:
    from rheme.api.parse import parse as parse_text
    from rheme.learning.trained import TrainedModel

    analysed, score = scorer.examine(Document(text), threads) if scorer else (None, None)
    # The scorer's own reading is the parse, unless it read other networks or a text with its markup blanked out.
    if parse and not isinstance(scorer, TrainedModel) and analysed and analysed.rst and analysed.text == text:
        return score, replace(analysed, asides=None)
    return score, parse_text(text, jobs=threads) if parse and text.strip() else None


def _annotations(
    scorer: Scorer | None, parse: bool, text: str, threads: int
) -> tuple[dict[str, str | None], dict[str, list[tuple[int, int]]]]:
    """A doc's user data and spans, in plain types, since the process that takes them in also runs spaCy."""
    from rheme.formats.discourse.parse_file import parse_record

    score, parsed = _examine(scorer, parse, text, threads)
    data = {
        _SCORE: json.dumps(score.to_dict(sentences=True, evidence=True)) if score else None,
        _PARSE: json.dumps(parse_record(parsed)) if parsed else None,
    }
    weak = [(link.start, link.end) for link in (score.weak_links if score else ())]
    return data, {"weak_links": weak, "edus": (parsed and parsed.edus) or []}


def _span(doc: Doc, start: int, end: int) -> Span:
    """Widened to whole tokens, where spaCy's tokens and rheme's differ."""
    span = doc.char_span(start, end, alignment_mode="expand")
    assert span is not None
    return span


def _score(doc: Doc) -> Score | None:
    from rheme.formats.results.records import score_from_record

    record = json.loads(doc.user_data.get(_SCORE) or "null")
    return score_from_record(record) if record else None


def _coherence(doc: Doc) -> float | None:
    score: float | None = json.loads(doc.user_data.get(_SCORE) or "{}").get("score")
    return score


def _parse(doc: Doc) -> Document | None:
    from rheme.formats.discourse.parse_file import document_from_record

    record = json.loads(doc.user_data.get(_PARSE) or "null")
    return document_from_record(record["text"], None, record) if record else None


def _weak_link(span: Span) -> WeakLink | None:
    """The weakest link whose sentence the span overlaps."""
    score = _score(span.doc)
    links = score.weak_links if score else ()
    return next((link for link in links if link.start < span.end_char and span.start_char < link.end), None)
