"""What every scorer shares: its signature, and a null score for a text that cannot be judged."""

from abc import ABC, abstractmethod

from rheme._version import __version__
from rheme.analysis.analyser import check_length
from rheme.analysis.language import why_unscorable
from rheme.document import Document, Score


class Scorer(ABC):
    """A scorer must pickle cheaply, since worker processes are sent it with their texts."""

    name: str
    """With its version, as in `general:1`."""
    summary = ""
    """What it measures, in a sentence for its users."""
    scale: tuple[float, float] | None = None
    """The lowest and highest score, where there are such."""

    @property
    def signature(self) -> str:
        return f"{self.name}|rheme:{__version__}"

    @abstractmethod
    def analyse(self, document: Document, threads: int = 1) -> Document:
        """A copy of the document with the layers that `judge` reads, and no more."""

    @abstractmethod
    def judge(self, analysed: Document) -> Score:
        """The verdict on a document that `analyse` returned."""

    def score(self, document: Document, threads: int = 1) -> Score:
        return self.refusal(document) or self.judge(self.analyse(document, threads))

    def refusal(self, document: Document) -> Score | None:
        """The null score of a text with no words or in another language."""
        check_length(document.text)
        note = why_unscorable(document.text)
        return Score(document.id, None, self.signature, note=note) if note else None
