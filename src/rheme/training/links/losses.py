"""What a link network is trained towards: the examples' labels, or a teacher's verdicts."""

from torch import Tensor
from torch.nn import functional

from rheme.document import LINK_KINDS
from rheme.training.links.batches import Batch
from rheme.training.links.network import Verdicts

_POINTING = [LINK_KINDS.index(kind) for kind in ("repeat", "contradiction")]


def _pointer_logs(verdicts: Verdicts, batch: Batch) -> Tensor:
    """Log probabilities over the earlier sentences of the same window."""
    windows = batch.sentence_windows
    return verdicts.pointers.masked_fill(~(windows[:, None] == windows[:, :, None]).tril(-1), -1e4).log_softmax(2)


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def label_loss(verdicts: Verdicts, batch: Batch) -> Tensor:
    kinds = _mean(-(batch.targets * verdicts.logits.log_softmax(2)).sum(2), batch.targets.sum(2))
    pointed = _pointer_logs(verdicts, batch).gather(2, batch.others.clamp(min=0)[..., None])[..., 0]
    return kinds + 0.1 * _mean(-pointed, (batch.others >= 0) * (1 - batch.targets[..., LINK_KINDS.index("foreign")]))


def student_loss(own: Verdicts, foretold: Tensor, taught: Verdicts, batch: Batch) -> Tensor:
    """The labels, the teacher's verdicts at two temperatures, its pointers, and its standardised sentence vectors."""

    def divergence(heat: float) -> Tensor:
        ours, theirs = (own.logits / heat).log_softmax(2), (taught.logits / heat).softmax(2)
        return heat**2 * _mean(functional.kl_div(ours, theirs, reduction="none").sum(2), batch.judged)

    pointing = sum(taught.logits.softmax(2)[..., kind] for kind in _POINTING) * batch.judged
    pointers = _mean(-(_pointer_logs(taught, batch).exp() * _pointer_logs(own, batch)).sum(2), pointing)
    real = (batch.sentence_windows > 0).float()
    shares = real[..., None] / real.sum()
    centred = taught.vectors.float() - (taught.vectors * shares).sum((0, 1))
    wanted = centred / ((centred**2 * shares).sum((0, 1)).sqrt() + 1e-3)
    vectors = _mean(((foretold.float() - wanted) ** 2).mean(2), real)
    return 0.2 * label_loss(own, batch) + 0.45 * divergence(1) + 0.35 * divergence(2) + 0.05 * pointers + vectors
