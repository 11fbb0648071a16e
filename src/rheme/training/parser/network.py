"""The parser: one encoder and the heads that read it. Each module here is exported as a file of its own.

A *boundary* is the gap before an EDU, or the end of a text. A *cut* is three boundaries, (start, middle, stop).
The heads read tables with a row for each boundary. In training, these hold the rows of several texts.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rheme.analysis.labels import EDGE_PARTS, MENTION_REACH, NEIGHBOUR_LABELS, REACH, RST_LABELS, SENSES, TAGS
from rheme.analysis.pieces import SHAPES
from rheme.training.bases import Base
from rheme.training.encoder import Encoder

STATE = 384
_SIZES = 16


def _perceptron(inputs: int, hidden: int, outputs: int, dropout: float = 0.2) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden, outputs))


def _table(rows: int, width: int, spread: float) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=spread)
    return table


def rows_of(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a backward pass that is quick on a GPU."""
    if torch.onnx.is_in_onnx_export():
        return functional.embedding(indices, table)
    return table.index_select(0, indices.flatten()).reshape(*indices.shape, table.shape[-1])


def _bucket(sizes: Tensor, steps: float, count: int) -> Tensor:
    """Sizes on a logarithmic scale."""
    return (torch.log(sizes + 1.0) * steps).long().clamp(max=count - 1)


class WordEncoder(nn.Module):
    """A window's piece vectors to a vector [words, width] and tags [words, TAGS] for the words at `kept`, and their
    states two thirds of the way up, which `lower_scaling` standardises."""

    lower_scaling: Tensor

    def __init__(self, width: int, depth: int, longest: int) -> None:
        super().__init__()
        self.shapes = _table(SHAPES, width, 0.0)
        self.encoder = Encoder(width, longest, depth, dropout=0.1)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.tagger = _perceptron(2 * width, 384, TAGS, 0.1)
        self.register_buffer("lower_scaling", torch.stack([torch.zeros(width), torch.ones(width)]), persistent=False)

    def forward(self, vectors: Tensor, shapes: Tensor, kept: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.several(vectors[None], shapes[None], kept, None)

    def several(
        self, vectors: Tensor, shapes: Tensor, kept: Tensor, windows: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The same for rows of windows, [rows, L, width]."""
        layers, passed = self.encoder.layers, []
        with layers[2 * len(layers) // 3 - 1].register_forward_hook(lambda _, __, output: passed.append(output)):
            states = self.encoder(vectors + rows_of(self.shapes.weight, shapes), windows)
        states = self.norm(states.reshape(-1, states.shape[-1]))
        words, lower = rows_of(states, kept), rows_of(passed[0].reshape(-1, states.shape[-1]), kept)
        tags = self.tagger(self.dropout(torch.cat([words, rows_of(states, kept - 1)], dim=1)))
        return words, tags, (lower - self.lower_scaling[0]) / self.lower_scaling[1]


class UnitEncoder(nn.Module):
    """EDUs in context. Gives three tables with a row for each boundary, which the other heads index:

    `states` [EDUs + 1, STATE] of the EDU that follows; `sums` [EDUs + 1, STATE + 1], the running sum of the states
    weighted by how central each EDU is, and of the weights; `parts` [EDUs + 1, 5 * 128], each boundary's share of
    the hidden layer of `CutScorer`, so that a cut costs a few additions.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.25)
        self.narrow = nn.Linear(3 * width, STATE)
        self.opening, self.closing = _table(4, STATE, 0.3), _table(4, STATE, 0.3)
        self.onwards, self.backwards = nn.LSTM(STATE, STATE // 2), nn.LSTM(STATE, STATE // 2)
        self.norm = nn.LayerNorm(STATE)
        self.centrality = nn.Linear(STATE, 1)
        self.edges = nn.Linear(2 * STATE, EDGE_PARTS)
        self.insides = nn.Linear(STATE, 2 * 128, bias=False)

    def forward(self, edus: Tensor, levels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`edus` [EDUs, 3 * width] holds each EDU's first, mean and last word vectors."""
        mirror = torch.arange(edus.shape[0] - 1, -1, -1, device=edus.device)
        return self.several(edus[:, None], levels[:, None], mirror)

    def several(self, edus: Tensor, levels: Tensor, mirror: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The same for [EDUs, texts, ...], padded at the end. The tables hold one text after another.

        `mirror` [EDUs * texts] is the order of rows that reverses each text and leaves its padding in place.
        """

        def mirrored(table: Tensor) -> Tensor:
            return rows_of(table.flatten(0, 1), mirror).reshape(table.shape)

        local = self.narrow(self.dropout(edus))
        local = local + rows_of(self.opening.weight, levels[:-1]) + rows_of(self.closing.weight, levels[1:])
        read = self.dropout(local)
        context = torch.cat([self.onwards(read)[0], mirrored(self.backwards(mirrored(read))[0])], dim=2)
        states = self.dropout(self.norm(local + 2 * context))
        weights = torch.sigmoid(self.centrality(states)) + 0.02
        nothing = states[:1] * 0
        after, before = torch.cat([states, nothing]), torch.cat([nothing, states])
        ends = torch.cat([levels[:1] * 0, levels[1:]]) == 3
        after = after.masked_fill(ends[..., None], 0)  # padding follows the shorter texts
        shares = torch.cat([self.insides(states), states, torch.ones_like(weights)], dim=2) * weights
        insides, sums = torch.cat([shares[:1] * 0, shares]).cumsum(0).split([2 * 128, STATE + 1], dim=2)
        parts = torch.cat([self.edges(torch.cat([before, after], dim=2)), insides], dim=2)
        after, sums, parts = (table.transpose(0, 1).flatten(0, 1) for table in (after, sums, parts))
        return after, sums, parts


class CutShape(nn.Module):
    """A vector for a cut's layout: the kinds of its boundaries, and the size of each side in four measures."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = _table(64 + 8 * _SIZES, width, 0.1)

    def forward(self, levels: Tensor, counts: Tensor, cuts: Tensor) -> Tensor:
        kinds = rows_of(levels[:, None], cuts)[..., 0]
        before = rows_of(counts, cuts)
        buckets = _bucket((before[:, 1:] - before[:, :-1]).flatten(1), 2.2, _SIZES)
        offsets = 64 + _SIZES * torch.arange(8, device=cuts.device)
        rows = torch.cat([kinds[:, :1] * 16 + kinds[:, 1:2] * 4 + kinds[:, 2:], buckets + offsets], dim=1)
        return _summed_rows(self.table, rows)


def _summed_rows(table: nn.Embedding, rows: Tensor) -> Tensor:
    """The sum over the last axis of `table(rows)`. In training it is a product, as many gradients meet in few rows."""
    if not table.training:
        return rows_of(table.weight, rows).sum(-2)
    return table.weight.new_zeros(*rows.shape[:-1], table.num_embeddings).scatter_(-1, rows, 1.0) @ table.weight


class CutScorer(nn.Module):
    """How good each cut is as the top split of its span: logits [cuts]."""

    def __init__(self) -> None:
        super().__init__()
        self.shape = CutShape(128)
        self.score = nn.Sequential(nn.GELU(), nn.Dropout(0.1), _perceptron(128, 64, 1, 0.0))

    def forward(self, sums: Tensor, parts: Tensor, levels: Tensor, counts: Tensor, cuts: Tensor) -> Tensor:
        # Both tables are read by flat index, so that a call copies only the cells that it needs.
        def part(side: int, share: int) -> Tensor:
            return rows_of(parts.reshape(-1, 128), cuts[:, side] * 5 + share)

        mass = rows_of(sums.reshape(-1, 1), cuts * (STATE + 1) + STATE)
        left = (part(1, 3) - part(0, 3)) / (mass[:, 1] - mass[:, 0])
        right = (part(2, 4) - part(1, 4)) / (mass[:, 2] - mass[:, 1])
        edges = part(0, 0) + part(1, 1) + part(2, 2)
        logits: Tensor = self.score(edges + left + right + left * right + self.shape(levels, counts, cuts))
        return logits[:, 0]


class CutLabeller(nn.Module):
    """The relation across each cut: logits for RST [cuts, RST_LABELS] and for PDTB [cuts, NEIGHBOUR_LABELS]."""

    def __init__(self) -> None:
        super().__init__()
        self.shape = CutShape(512)
        self.hidden = nn.Linear(7 * STATE, 512)
        self.dropout = nn.Dropout(0.3)
        self.rst, self.pdtb = nn.Linear(512, len(RST_LABELS)), nn.Linear(512, len(NEIGHBOUR_LABELS))

    def forward(
        self, states: Tensor, sums: Tensor, levels: Tensor, counts: Tensor, cuts: Tensor
    ) -> tuple[Tensor, Tensor]:
        totals = rows_of(sums, cuts)
        sides = totals[:, 1:] - totals[:, :-1]
        means = sides[..., :-1] / sides[..., -1:]
        ends = rows_of(states, torch.cat([cuts[:, :2], cuts[:, 1:] - 1], dim=1))
        evidence = torch.cat([ends.flatten(1), means.flatten(1), means[:, 0] * means[:, 1]], dim=1)
        hidden = self.dropout(functional.gelu(self.hidden(evidence) + self.shape(levels, counts, cuts)))
        return self.rst(hidden), self.pdtb(hidden)


class ConnectiveReader(nn.Module):
    """For each connective, its sense [connectives, SENSES], and logits [connectives, 2 * REACH + 1, 4] for the first
    and last EDU of Arg1 and of Arg2 among the EDUs around its own."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.sense = _perceptron(width + 2 * STATE, 256, len(SENSES))
        self.query, self.key = nn.Linear(width + STATE, 128), nn.Linear(STATE, 128)
        self.places = _table((2 * REACH + 1) * 7, 128, 0.5)
        self.pointer = nn.Sequential(nn.GELU(), _perceptron(128, 64, 4, 0.1))

    def forward(self, states: Tensor, counts: Tensor, connectives: Tensor, homes: Tensor) -> tuple[Tensor, Tensor]:
        """`connectives` [connectives, width] holds mean word vectors, and `homes` the EDU of each."""
        return self.within(states, counts, connectives, homes, homes * 0, homes * 0 + (states.shape[0] - 2))

    def within(
        self, states: Tensor, counts: Tensor, connectives: Tensor, homes: Tensor, firsts: Tensor, lasts: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The same, given the first and last EDU of each connective's text."""
        evidence = torch.cat([self.dropout(connectives), rows_of(states, homes)], dim=1)
        steps = torch.arange(2 * REACH + 1, device=homes.device)
        around = homes[:, None] + steps - REACH
        inside = around.maximum(firsts[:, None]).minimum(lasts[:, None])
        sentences_away = (rows_of(counts, inside + 1) - rows_of(counts, homes[:, None] + 1))[..., 2].clamp(-3, 3)
        hidden = self.query(evidence)[:, None] + rows_of(self.key(states), inside)
        hidden = hidden + rows_of(self.places.weight, steps * 7 + sentences_away + 3)
        pointers = self.pointer(hidden.flatten(0, 1)).reshape(homes.shape[0], 2 * REACH + 1, 4)
        pointers = pointers.masked_fill((around != inside)[..., None], -1e4)
        # The sense also reads the EDUs that Arg1 likely starts and ends with.
        other = (pointers[..., :2].softmax(1).mean(2)[:, None].detach() @ rows_of(states, inside))[:, 0]
        return self.sense(torch.cat([evidence, other], dim=1)), pointers


class AntecedentScorer(nn.Module):
    """Word-level coreference (Dobrovolskii 2021), by several bilinear forms (Kirstain et al. 2021) and a small network.

    Gives logits [mentions, MENTION_REACH + 1] for the mentions before each, the nearest last. The last column, which
    is 0, stands for no antecedent. Mentions are compared block by block, so the cost is linear in their number.
    """

    FORMS, FORM, BLOCK = 12, 32, 64

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.15)
        self.sides = _perceptron(width, 512, 2 * self.FORMS * self.FORM)
        self.mix = nn.Linear(self.FORMS, 24)
        self.layout = _table(2 * _SIZES + 2, 24, 0.3)
        self.score = nn.Linear(24, 1)

    def forward(self, mentions: Tensor, places: Tensor) -> Tensor:
        """`mentions` [mentions, width] holds word vectors, and `places` [mentions, 4] the numbers of each one's word,
        sentence, spelling and text."""
        count, device, reach = mentions.shape[0], mentions.device, MENTION_REACH
        asking, asked = self.sides(self.dropout(mentions)).split(self.FORMS * self.FORM, dim=1)
        blocks = torch.arange(0, count, self.BLOCK, device=device)[:, None]
        numbers = torch.arange(count, device=device)

        def by_form(table: Tensor, first: int) -> Tensor:
            rows = (blocks + torch.arange(first, self.BLOCK, device=device)).clamp(min=0).minimum(numbers[-1])
            return rows_of(table, rows).reshape(-1, self.BLOCK - first, self.FORMS, self.FORM).transpose(1, 2)

        products = by_form(asking, 0) @ by_form(asked, -reach).transpose(2, 3)
        # Read in rows that are one longer, row i of a block starts at column i: `reach` mentions before its own.
        products = functional.pad(products.flatten(2), (0, self.BLOCK))
        products = products.reshape(-1, self.FORMS, self.BLOCK, self.BLOCK + reach + 1)[..., :reach]
        forms = products.permute(0, 2, 3, 1).flatten(0, 1)[:count] * self.FORM**-0.5
        earlier = numbers[:, None] + torch.arange(-reach, 0, device=device)
        words, sentences, spelling, texts = (places[:, None] - rows_of(places, earlier.clamp(min=0))).unbind(2)
        layout = [_bucket(words.abs(), 2.2, _SIZES), _SIZES + _bucket(sentences.abs(), 3, _SIZES)]
        layout.append(2 * _SIZES + (spelling == 0).long())
        hidden = self.mix(forms) + _summed_rows(self.layout, torch.stack(layout, dim=2))
        logits = 3 * self.score(hidden.relu())[..., 0] + forms[..., :4].sum(2) * 0.5 - 3
        return functional.pad(logits.masked_fill((earlier < 0) | (texts != 0), -1e4), (0, 1))


class RelationHeads(nn.Module):
    """All that lies between word vectors and relations."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.units = UnitEncoder(width)
        self.cuts = CutScorer()
        self.relations = CutLabeller()
        self.connectives = ConnectiveReader(width)


class ParserNetwork(RelationHeads):
    """The piece table is frozen, and is no part of a checkpoint. A later stage adds the heads on `lower` states."""

    table: Tensor

    def __init__(self, base: Base, longest: int, dropout: float = 1.0) -> None:
        """`longest` bounds a window, and `dropout` scales every rate of dropout."""
        width, depth = base.table.shape[1], base.depth
        super().__init__(width)
        self.register_buffer("table", base.table, persistent=False)
        self.words = WordEncoder(width, depth, longest)
        self.words.encoder.load_state_dict(base.encoder)
        self.antecedents = AntecedentScorer(width)
        self.lower: RelationHeads | None = None
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p *= dropout
