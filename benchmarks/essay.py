"""`essay` against raters, teachers and damage, through the installed command.

python benchmarks/essay.py DATA [ratings] [damage] [fluent] [feedback]
"""

import random
from functools import cache

import numpy as np
from corpus import print_table, run_parts, through_command
from scipy.stats import rankdata, spearmanr

from rheme import Document
from rheme.report.comments import comments_on
from rheme.scorers.essay.scorer import BANDS, Essay
from rheme.text import damage
from rheme.text.layout import find_paragraphs
from rheme.text.sentences import find_sentences
from rheme.training import corpora
from rheme.training.formulas import essay_paragraphs as parts


def scored(texts):
    return through_command("score", [{"text": text} for text in texts], "--model", "essay", "--sentences")


def values(records):
    return np.array([record["score"] for record in records], dtype=float)


@cache
def dev(data):
    rows = corpora.ellipse(data, "dev")
    texts = [row["full_text"] for row in rows]
    return texts, np.array([float(row["cohesion"]) for row in rows]), scored(texts)


def agreement(scores, labels, texts):
    """Spearman's correlation, and the same with the number of words partialled out."""
    ranks = [rankdata(column) for column in (scores, labels, [len(text.split()) for text in texts])]
    inverse = np.linalg.inv(np.corrcoef(ranks))
    partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    return f"{spearmanr(scores, labels).statistic:.3f}", f"{partial:.3f}"


def ratings(data):
    texts, labels, records = dev(data)
    scores = values(records)
    error = f"{np.sqrt(np.mean((scores - labels) ** 2)):.3f}"
    print_table(["Spearman", "Length partialled out", "RMSE"], [[*agreement(scores, labels, texts), error]])
    ours = np.array([[band.name for band in BANDS].index(record["label"]) for record in records])
    theirs = np.searchsorted([band.least for band in BANDS], labels, side="right") - 1
    marks, sentences = (np.array([len(record[name]) for record in records]) for name in ("weak_links", "sentences"))
    rows = []
    for at, band in enumerate(BANDS):
        rated = theirs == at
        shares = rated.mean(), np.mean(ours == at), np.mean(marks[rated] > 0), sum(marks[rated]) / sum(sentences[rated])
        rows.append([band.name, *(100 * share for share in shares)])
    print_table(["Band", "Raters, %", "`essay`, %", "Of the raters': with a mark, %", "Marks in 100 sentences"], rows)
    apart = abs(ours - theirs)
    print_table(["The raters' band, %", "Within one, %"], [[100 * np.mean(apart == 0), 100 * np.mean(apart <= 1)]])


def damage_(data):
    (texts, labels, records), rng = dev(data), random.Random(0)
    essays, scores = list(map(parts.paragraphs, texts)), values(records)
    good = [index for index, essay in enumerate(essays) if labels[index] >= 3.5 and 4 <= len(essay) <= 6]
    others = [essays[index] for index in good]

    def by_paragraphs(spoil):
        return lambda index: "\n\n".join(spoil(essays[index], others, rng))

    def by_sentences(spoil):
        return lambda i: spoil(Document(texts[i], sentences=find_sentences(texts[i], find_paragraphs(texts[i]))), rng)

    rows = []
    for name, copy, chosen in [
        ("Paragraphs reversed", by_paragraphs(parts.reversed_paragraphs), good),
        ("The last paragraph moved to second place", by_paragraphs(parts.ending_second), good),
        ("One paragraph swapped for another essay's", by_paragraphs(parts.one_swapped), good),
        ("Every paragraph from a different essay", by_paragraphs(parts.all_swapped), good[:30]),
        ("Sentences shuffled", by_sentences(damage.shuffled_text), good[:50]),
        ("Written twice", by_sentences(damage.written_twice), good[:20]),
    ]:
        drops = scores[chosen] - values(scored(map(copy, chosen)))
        rows.append([name, len(chosen), 100 * np.mean(drops > 0), f"{drops.mean():.2f}"])
    print_table(["Damage", "Essays", "The original wins, %", "By, on average"], rows)


def fluent(data):
    rows = corpora.json_rows(data / "judged/chatgpt_essays.jsonl")
    records, table = scored(row["text"] for row in rows), []
    for system in ("all", *dict.fromkeys(row["system"] for row in rows)):
        own = [(row, record) for row, record in zip(rows, records, strict=True) if system in ("all", row["system"])]
        scores, labels = values(record for _, record in own), [row["label"] for row, _ in own]
        marks = sum(len(record["weak_links"]) for _, record in own) / sum(len(r["sentences"]) for _, r in own)
        figures = agreement(scores, labels, [row["text"] for row, _ in own])
        table.append([system, len(own), *figures, f"{scores.mean():.2f}", 100 * marks])
    print_table(["Writers", "Essays", "Spearman", "Length partialled out", "Mean", "Marks in 100 sentences"], table)


def feedback(data, seed=1):
    """Prints four essays from each of the raters' bands with the points on top of their pages, to be read."""
    rows, rng = corpora.ellipse(data, "dev"), random.Random(seed)
    for band, top in zip(BANDS, [*(band.least for band in BANDS[1:]), np.inf], strict=True):
        for row in rng.sample([row for row in rows if band.least <= float(row["cohesion"]) < top], 4):
            text = row["full_text"]
            print(f"## {row['text_id']}, rated {row['cohesion']}\n\n{text}\n")
            for index, (span, heading, told) in enumerate(comments_on(Essay(), Document(text))):
                if not index or heading.startswith(("This works", "Fix this first")):
                    print(f"- {heading} [{text[slice(*span)][:80]}] {' '.join(told[:-1] or told)}")
            print()


PARTS = {"ratings": ratings, "damage": damage_, "fluent": fluent, "feedback": feedback}

if __name__ == "__main__":
    run_parts(PARTS)
