"""The encoder as it ships: for one unpadded window, in the fewest operations.

Rounding to int8 turns a difference in the last bit of a float into one of 0.02 in a score. So it does without
LayerNormalization, whose last bits differ between releases of ONNX Runtime, and Softmax, whose last bits differ
between AVX2 and AVX-512.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from rheme.training.bases import in_eight_bits
from rheme.training.encoder import HEAD, SCALE, Encoder, Layer
from rheme.training.rounding import Activations, EvenLinear

RANK = 16
"""Position tables are smooth, so this many of a head's 64 dimensions give nearly all of their product."""


class _Norm(nn.Module):
    """In a form that ONNX Runtime does not fuse again."""

    def __init__(self, norm: nn.LayerNorm) -> None:
        super().__init__()
        self.weight, self.bias, self.eps = norm.weight, norm.bias, norm.eps

    def forward(self, states: Tensor) -> Tensor:
        centred = states - states.mean(-1, keepdim=True)
        inverse = ((centred * centred).mean(-1, keepdim=True) + self.eps).sqrt().reciprocal()
        return centred * inverse * self.weight + self.bias


class _Positions(nn.Module):
    """Scores by place of [heads, L, HEAD] vectors against one table, whose factors suit vectors like those seen."""

    basis: Tensor
    codes: Tensor

    def __init__(self, table: Tensor, moment: Tensor) -> None:
        super().__init__()
        ridge = 1e-3 * moment.diagonal(dim1=1, dim2=2).mean() * torch.eye(HEAD)
        root = torch.linalg.cholesky(moment + ridge)
        # Near distances are met by every piece, and far ones by few.
        weights = 1 + 3 * torch.exp(-(torch.arange(table.shape[2]) - table.shape[2] / 2).abs() / 16)
        factor = torch.linalg.svd(root.mT @ table * weights, full_matrices=False).Vh[:, :RANK]
        codes, scales = in_eight_bits((factor / weights).flatten(0, 1))
        stored = (codes * scales).view(factor.shape)
        basis = (table * weights) @ torch.linalg.pinv(stored * weights)
        self.register_buffer("basis", basis * scales.view(len(table), 1, RANK))
        self.register_buffer("codes", codes.view(factor.shape))

    def forward(self, vectors: Tensor, length: int, band: slice, shift: slice) -> Tensor:
        """The slices are those of `by_place`."""
        heads = len(self.codes)
        scores = ((vectors @ self.basis) @ self.codes[..., band].float()).view(heads, -1)
        return scores[:, shift].view(heads, length, -1)[..., :length]


class _ExportedLayer(nn.Module):
    def __init__(self, layer: Layer, positions: Tensor, seen: dict[nn.Module, Activations], int8: bool) -> None:
        super().__init__()
        self.heads, self.mix_norm, self.down_norm = layer.heads, _Norm(layer.mix_norm), _Norm(layer.down_norm)
        parts = (layer.qkv, layer.mix, layer.up, layer.down)
        self.qkv, self.mix, self.up, self.down = (EvenLinear(x, seen[x], int8) for x in parts)
        queries, keys, _ = layer.qkv.weight.view(3, layer.heads, HEAD, -1).unbind()
        position_queries, position_keys = layer.position_tables(positions)
        self.by_query = _Positions(position_keys, queries @ seen[layer.qkv].moment @ queries.mT)
        self.by_key = _Positions(position_queries, keys @ seen[layer.qkv].moment @ keys.mT)

    def forward(self, states: Tensor, length: int, band: slice, shift: slice) -> Tensor:
        query, key, value = self.qkv(states).view(-1, 3 * self.heads, HEAD).transpose(0, 1).split(self.heads)
        scores = query @ key.transpose(1, 2) * SCALE + self.by_query(query, length, band, shift)
        scores = scores + self.by_key(key, length, band, shift).transpose(1, 2)
        weights = scores.exp()  # they lie within about 30 of zero, and overflow at 88
        mixed = weights @ value * weights.sum(2, keepdim=True).reciprocal()
        mixed = mixed.transpose(0, 1).reshape(-1, self.heads * HEAD)
        states = self.mix_norm(states + self.mix(mixed))
        result: Tensor = self.down_norm(states + self.down(functional.gelu(self.up(states))))
        return result


class ExportedEncoder(nn.Module):
    """It stands in for `encoder`, which `read_samples` runs on some thousands of pieces of ordinary text."""

    def __init__(self, encoder: Encoder, read_samples: Callable[[], object], int8: bool) -> None:
        super().__init__()
        seen: dict[nn.Module, Activations] = {}

        def watch(linear: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            if inputs[0].dim() == 3:  # the pieces, and not the positions
                seen[linear] = Activations.of(inputs[0].flatten(0, 1), seen.get(linear))

        hooks = [part.register_forward_pre_hook(watch) for part in encoder.modules() if isinstance(part, nn.Linear)]
        with torch.no_grad():
            read_samples()
            for hook in hooks:
                hook.remove()
            positions = encoder.position_norm(encoder.positions)[encoder.rows]
            layers = (layer for layer in encoder.layers if isinstance(layer, Layer))
            self.layers = nn.ModuleList(_ExportedLayer(layer, positions, seen, int8) for layer in layers)
        self.norm, self.longest = _Norm(encoder.norm), len(positions) // 2

    def forward(self, vectors: Tensor, windows: None = None) -> Tensor:
        """[1, L, width] to the same."""
        states: Tensor = self.norm(vectors[0])
        length = states.shape[0]
        band, shift = slice(self.longest - length, self.longest + length), slice(length - 1, 2 * length * length - 1)
        for layer in self.layers:
            states = layer(states, length, band, shift)
        return states[None]
