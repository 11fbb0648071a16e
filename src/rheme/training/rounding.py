"""A linear layer made ready for int8.

Dynamic quantisation gives a whole input one scale, and a few channels are fifty times the rest. So each channel is
divided by a power of its peak, which its weights take up (Xiao et al. 2023, SmoothQuant). Then each weight is rounded
in turn, and those still to come make up for its error (Frantar et al. 2023, GPTQ).
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

STEPS = 64
"""On either side of 0. Weights have seven bits, since eight saturate on processors without VNNI."""
_BLOCK = 64
_POWER = 0.7


class Activations(NamedTuple):
    peaks: Tensor
    moment: Tensor
    """The sum of their outer products."""

    @classmethod
    def of(cls, rows: Tensor, earlier: "Activations | None") -> "Activations":
        peaks, moment = rows.abs().amax(0), rows.T @ rows
        return cls(peaks.maximum(earlier.peaks), moment + earlier.moment) if earlier else cls(peaks, moment)


class EvenLinear(nn.Module):
    """The function of `linear`, for inputs like those `seen`. With `int8`, its weights lie on the quantiser's grid."""

    shrink: Tensor

    def __init__(self, linear: nn.Linear, seen: Activations, int8: bool) -> None:
        super().__init__()
        sizes = seen.peaks.clamp(min=float(seen.peaks.median()) / 2 + 1e-6) ** _POWER
        weights = linear.weight * sizes
        weights = rounded(weights, seen.moment / sizes / sizes[:, None]) if int8 else weights
        self.weight, self.bias = nn.Parameter(weights.T.contiguous()), linear.bias
        self.register_buffer("shrink", 1 / sizes)

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs * self.shrink) @ self.weight + self.bias


def rounded(weights: Tensor, moment: Tensor) -> Tensor:
    """[outputs, inputs] with each row on its own grid. `moment` [inputs, inputs] sums the inputs' outer products."""
    order = moment.diagonal().argsort(descending=True)
    moment = moment[order][:, order] + 0.03 * moment.diagonal().mean() * torch.eye(len(moment))
    shares = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(moment)), upper=True)
    shares = shares / shares.diagonal()[:, None]
    grid = weights.abs().amax(1).clamp(min=1e-12) / STEPS
    exact = (weights.T / grid)[order]
    # A row's largest weight stays, so that the quantiser finds the same grid again.
    largest, steps = exact.abs() > STEPS - 1e-3, exact.sign() * STEPS
    for start in range(0, len(exact), _BLOCK):
        stop = min(start + _BLOCK, len(exact))
        for at in range(start, stop):
            steps[at] = torch.where(largest[at], steps[at], exact[at].round().clamp(-STEPS, STEPS))
            exact[at + 1 : stop].addr_(shares[at, at + 1 : stop], exact[at] - steps[at], alpha=-1)
        exact[stop:] -= shares[start:stop, stop:].T @ (exact - steps)[start:stop]
    return (steps[order.argsort()] * grid).T
