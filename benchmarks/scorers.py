"""The shipped scorers against readers and against damage, through the installed command.

python benchmarks/scorers.py DATA [ratings] [judged] [damage] [forms]
"""

import random

import numpy as np
from corpus import print_table, run_parts, through_command
from scipy.stats import spearmanr

from rheme.text import damage
from rheme.training import corpora
from rheme.training.formulas.samples import spearman_within


def scored(texts, model="general", *options):
    """A text may be given as its sentences, which then make one paragraph."""
    rows = [{"text": text if isinstance(text, str) else " ".join(text)} for text in texts]
    return through_command("score", rows, "--model", model, *options)


def values(records):
    return np.array([record["score"] for record in records], dtype=float)


def quartiles(scores):
    return ", ".join(f"{value:.2f}" for value in np.nanquantile(scores, [0.25, 0.5, 0.75]))


def dev_news(data, least):
    """Each text with another on a different subject. OneStop's two levels of an article stand side by side."""
    texts = [text for name in ("wikinews", "onestop") for text in corpora.prose(data, name, "dev")]
    return [(text, texts[index - 5]) for index, text in enumerate(texts) if len(text) >= least]


def agreement(rows, model="general"):
    scores = values(scored((row["text"] for row in rows), model))
    labels, groups = (np.array([row[key] for row in rows]) for key in ("label", "group"))
    floor = np.nan_to_num(scores)  # a refused text ranks last
    within = len(set(groups)) <= len(rows) / 4 and spearman_within(floor, labels, groups)
    return f"{spearmanr(floor, labels).statistic:.3f}", f"{within:.3f}" if within else "", quartiles(scores)


def ratings(data):
    names = ("summeval", "hanna", "summeval_op")
    table = ([name, model, *agreement(corpora.rated(data, name), model)] for name in names for model in MODELS)
    print_table(["Corpus", "Scorer", "Spearman", "Within groups", "Quartiles"], table)


def judged(data):
    table = []
    for path in sorted(data.glob("judged/*.jsonl")):
        rows = corpora.json_rows(path)
        length = spearmanr([len(row["text"].split()) for row in rows], [row["label"] for row in rows]).statistic
        table.append([path.stem, len(rows), agreement(rows)[0], f"{length:.2f}"])
    print_table(["Corpus", "Texts", "Spearman", "That of length"], table)


def wins(originals, copies, model):
    """For each kind in `copies`, the share of its texts that score under their originals, and their quartiles."""
    sound = values(scored(originals, model))
    found = {kind: np.nan_to_num(values(scored((copy[kind] for copy in copies), model))) for kind in copies[0]}
    sound = np.repeat(sound, len(copies) // len(sound))
    rows = [[kind, 100 * np.mean(sound > scores), quartiles(scores)] for kind, scores in found.items()]
    print_table(
        [f"`{model}`, {len(copies)} copies", "The original wins, %", "Quartiles"],
        [["original", "", quartiles(sound)], *rows],
    )


def damage_(data):
    news = dev_news(data, 20)
    for model, draws in zip(MODELS, (1, 10), strict=True):
        rng = random.Random(0)
        copies = [damage.spoilt_copies(text, other, rng) for text, other in news for _ in range(draws)]
        wins([text for text, _ in news], copies, model)
    starts = [quartiles(values(scored(text[:size] for text, _ in news))) for size in (5, 20)]
    print_table(["Quartiles of the first 5 sentences", "Of the first 20"], [starts])


def nonsense(sentences, rng):
    words = " ".join(sentences).lower().replace(".", "").split()
    return {
        "prose": sentences,
        "bullets": "\n".join(f"- {sentence}" for sentence in sentences),
        "numbered": "\n".join(f"{number}. {sentence}" for number, sentence in enumerate(sentences, 1)),
        "under headings": "\n\n".join(f"## {max(s.split(), key=len).strip('.,').title()}\n\n{s}" for s in sentences),
        "semicolons": "; ".join(s[0].lower() + s[1:].rstrip(".") for s in sentences).capitalize() + ".",
        "word salad": " ".join(rng.sample(words, len(words))),
        '"Yes."': "Yes.",
    }


def forms(data):
    """The start of each model-written dev text, against six sentences of six others."""
    rng = random.Random(0)
    rows = [row for row in corpora.json_rows(data / "written/planted.jsonl") if row["split"] == "dev"]
    texts = [lines[:6] for row in rows if len(lines := row["lines"]) >= 4 and all(s[0].isalpha() for s in lines)][:100]
    copies = [nonsense([rng.choice(text) for text in rng.sample(texts, 6)], rng) for _ in texts]
    for model in MODELS:
        wins(texts, copies, model)


MODELS = ("general", "fast")
PARTS = {"ratings": ratings, "judged": judged, "damage": damage_, "forms": forms}

if __name__ == "__main__":
    run_parts(PARTS)
