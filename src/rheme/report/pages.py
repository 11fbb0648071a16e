"""The report's pages: for one text, for many, and for a `Document` in a notebook."""

import gzip
from base64 import b64decode, b64encode
from collections.abc import Sequence

from markupsafe import Markup

from rheme.document import Document
from rheme.formats.layers import checked
from rheme.models.loading import Model, load_scorer
from rheme.models.scorer import Scorer
from rheme.parallel import core_count
from rheme.report.markup import page, render
from rheme.report.outline import outline
from rheme.report.overview import Entry, distribution
from rheme.report.review import Review, review
from rheme.report.thread import entity_chains, thread

TEXT_ASSETS = ("text.css", "structure.css", "text.js")
_LONGEST_IN_A_NOTEBOOK = 200_000


def report_html(text: str | Document, model: Model = "general", *, jobs: int | None = None) -> str:
    """The report on one text, as a whole page."""
    scorer = load_scorer(model)
    found = review(scorer, Document(text) if isinstance(text, str) else checked(text), core_count(jobs))
    return text_page(found.document.id, article(found, scorer))


def notebook_html(document: Document) -> str | None:
    """The layers that a document has, in a frame that keeps the notebook's styles out. No network is run.

    A document too long to keep in a notebook's file gives `None`, for which IPython shows the plain `repr`.
    """
    if len(document.text) > _LONGEST_IN_A_NOTEBOOK:
        return None
    html = text_page(document.id, _article(document, None, None))
    return str(render("notebook.html", page=html, rows=len(document.sentences or ()) + len(document.edus or ())))


def article(found: Review, scorer: Scorer) -> Markup:
    """The part of a page that is about one text. It says nothing of any other."""
    return _article(found.document, found, scorer)


def _article(document: Document, found: Review | None, scorer: Scorer | None) -> Markup:
    chains = entity_chains(document)
    return render(
        "text.html",
        document=document,
        review=found,
        scorer=scorer,
        words=len(document.text.split()),
        chains=chains,
        lines=thread(document, chains, found.score.weak_links if found else ()),
        outline=outline(document),
    )


def text_page(name: str | None, article: Markup) -> str:
    return page(name or "Coherence report", Markup("<main>{}</main>").format(article), TEXT_ASSETS)


def packed(article: Markup) -> str:
    """An article as `overview.js` unpacks it. A browser passes over it until it is asked for, and so opens quickly."""
    return b64encode(gzip.compress(article.encode(), compresslevel=6, mtime=0)).decode()


def unpacked(text: str) -> Markup:
    return Markup(gzip.decompress(b64decode(text)).decode())


def overview_page(entries: Sequence[Entry], scorer: Scorer) -> str:
    scores = [entry.score for entry in entries if entry.score is not None]
    spread = distribution(scores, scorer.scale) if scores else None
    body = render("overview.html", entries=entries, scorer=scorer, scored=len(scores), distribution=spread)
    return page(f"Coherence of {len(entries):,} texts", body, (*TEXT_ASSETS, "overview.css", "overview.js"))
