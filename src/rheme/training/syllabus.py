"""The lessons of the link network and of its student, in batches, and the exam that both sit."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from rheme.analysis.links import LONGEST_SENTENCE, WINDOW, LinkWindow, link_window, sentence_pieces
from rheme.analysis.spelling import typeset
from rheme.document import LINK_KINDS
from rheme.training import corpora
from rheme.training.continuations import Continuation, continuations
from rheme.training.lessons import Lesson, Text, lesson_around, make_lesson, summary_lesson
from rheme.training.link_network import LinkNetwork
from rheme.training.loop import Schedule, reduced_precision
from rheme.training.student_network import StudentNetwork

_PIECES_A_STEP = 1536
_SHARES = {
    "wikinews": 15,
    "onestop": 13,
    "wikipedia": 14,
    "squality": 15,
    "fairytales": 7,
    "chekhov": 9,
    "speeches": 9,
    "gum": 11,
    "ewt": 7,
}

Example = tuple[LinkWindow, list[list[float]]]
Exam = Callable[[LinkNetwork | StudentNetwork], dict[str, float]]


class Syllabus:
    """Draws lessons from every source by its share."""

    def __init__(self, data: Path, split: str, tokenizer: Tokenizer, commercial: bool) -> None:
        self.tokenizer = tokenizer
        treebanks = {
            "gum": [corpora.gum_syntax(data, name) for name in corpora.gum_names(data, split, commercial)],
            # Mail and newsgroups are too full of headers and quoted replies to stand for sound text.
            "ewt": [d for d in corpora.ewt(data, split) if not str(d.id).startswith(("email", "newsgroup"))],
        }
        self.sources: list[list[Text]] = []
        for source in _SHARES:
            if source in treebanks:
                texts = [[typeset(s) for s in document.texts(document.sentences)] for document in treebanks[source]]
            else:
                texts = corpora.prose(data, source, split)
            self.sources.append([text for text in texts if len(text) >= 3])
        rng = random.Random(0)
        self.sample = [rng.choice(texts) for texts in rng.choices(self.sources, list(_SHARES.values()), k=5000)]
        self.stand_ins: list[Continuation] = []

    def lesson(self, rng: random.Random) -> Lesson:
        if self.stand_ins and rng.random() < 0.12:
            text, place, passage = rng.choice(self.stand_ins)
            return lesson_around(self.sample[text], place, passage, rng)
        kind = summary_lesson if rng.random() < 0.25 else make_lesson
        return kind(rng.choices(self.sources, list(_SHARES.values()))[0], rng)

    def batch(self, rng: random.Random) -> list[Example]:
        examples: list[Example] = []
        while sum(len(window.pieces) for window, _ in examples) < _PIECES_A_STEP - WINDOW // 3:
            lesson = self.lesson(rng)
            sentences = [pieces[:LONGEST_SENTENCE] for pieces in sentence_pieces(self.tokenizer, lesson.sentences)]
            while sum(map(len, sentences)) > WINDOW - 2:
                sentences.pop()
            targets = [[(t or {}).get(kind, 0.0) for kind in LINK_KINDS] for t in lesson.targets[: len(sentences)]]
            examples.append((link_window(sentences, lesson.opens), targets))
        return examples


def judge(network: LinkNetwork | StudentNetwork, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Logits and targets, [labelled sentences, LINK_KINDS] each."""
    device = network.marks.weight.device
    pieces, marks, pooling = ([torch.from_numpy(window[i]) for window, _ in examples] for i in range(3))
    inputs = (torch.cat(pieces), torch.cat(marks), torch.block_diag(*pooling))
    with reduced_precision(device):
        logits, _ = network(*(part.to(device) for part in inputs), [len(window) for window in pieces])
    targets = torch.tensor([row for _, rows in examples for row in rows], device=device)
    labelled = targets.sum(1) > 0
    return logits[labelled].float(), targets[labelled]


def syllabus_and_exam(
    tokenizer: Tokenizer, data: Path, folder: Path, schedule: Schedule, commercial: bool
) -> tuple[Syllabus, Exam]:
    syllabus, dev = (Syllabus(data, split, tokenizer, commercial) for split in ("train", "dev"))
    batches = min(25, schedule.steps // 128)
    syllabus.stand_ins = continuations(syllabus.sample, batches, schedule.seed, folder / "stand-ins.json")
    return syllabus, _exam(dev)


def _exam(dev: Syllabus) -> Exam:
    """The loss on fixed lessons, and for each fault the area under the ROC curve against sound links."""
    batches = [dev.batch(random.Random(seed)) for seed in range(24)]

    def check(network: LinkNetwork | StudentNetwork) -> dict[str, float]:
        logits, targets = (torch.cat(parts) for parts in zip(*(judge(network, b) for b in batches), strict=True))
        doubt, kinds = -logits.log_softmax(1)[:, 0], targets.argmax(1)
        figures = {"loss": functional.cross_entropy(logits, targets).item()}
        for index, kind in enumerate(LINK_KINDS[1:], 1):
            figures[kind] = (doubt[kinds == index, None] > doubt[kinds == 0]).float().mean().item()
        return figures

    return check
