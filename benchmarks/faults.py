"""The faults that `general` finds, through the installed command.

python benchmarks/faults.py DATA [planted] [far] [flags] [readers]
"""

import random
import re
from collections import defaultdict

import numpy as np
from corpus import print_table, run_parts
from scorers import quartiles, scored, values

from rheme.training import corpora

SET_APART = re.compile(r"[*\-#]+ |\d+\. ")
KINDS = ("contradiction", "repeat", "foreign", "reference", "connective", "gap")


def laid_out(lines):
    """The text of (line, opens a paragraph) pairs, and each line's span."""
    text, spans, apart = "", [], False
    for line, opens in lines:
        own = bool(SET_APART.match(line))
        text += "" if not text else "\n\n" if opens else "\n" if own or apart else " "
        spans.append((len(text), len(text) + len(line)))
        text, apart = text + line, own
    return text, spans


def written(data):
    """Each dev text as its lines, with (lines, kind, place) for each of its edits."""
    for row in corpora.json_rows(data / "written/planted.jsonl"):
        if row["split"] == "dev":
            lines = [(line, place in row["paragraphs"]) for place, line in enumerate(row["lines"])]
            yield lines, [case for edit in row["edits"] if (case := edited(lines, *edit))[2] < len(case[0])]


def edited(lines, place, how, kind, sentence):
    new = {"insert": [lines[place], (sentence, False)], "replace": [(sentence, lines[place][1])], "delete": []}[how]
    return [*lines[:place], *new, *lines[place + 1 :]], kind, place + (how == "insert")


def marks_on(record, span):
    return [link for link in record["weak_links"] if link["start"] < span[1] and link["end"] > span[0]]


def share_marked(records):
    return 100 * sum(len(each["weak_links"]) for each in records) / sum(len(each["sentences"]) for each in records)


def planted(data):
    texts = list(written(data))
    sound = scored((laid_out(lines)[0] for lines, _ in texts), "general", "--sentences")
    cases = [
        (*laid_out(lines), kind, at, own) for (_, its), own in zip(texts, sound, strict=True) for lines, kind, at in its
    ]
    records, found, faulty = scored(case[0] for case in cases), defaultdict(list), []
    for (_, spans, kind, at, original), record in zip(cases, records, strict=True):
        marks = marks_on(record, spans[at])
        named = any(link["kind"] == kind for link in marks)
        for name in (kind, "all faults") if kind != "ok" else (kind,):
            found[name].append((bool(marks), named, original["score"] > record["score"]))
        faulty += [record["score"]] * (kind != "ok")
    rows = []
    for name in (*KINDS, "all faults", "ok"):
        marked, named, beaten = 100 * np.mean(found[name], axis=0)
        rows.append([name, len(found[name]), marked, 100 * named / marked, beaten])
    print_table(["Edit", "Copies", "Marked, %", "Of those rightly named, %", "The sound text wins, %"], rows)
    kinds = [link["kind"] for record in records for link in record["weak_links"]]
    figures = [share_marked(sound), 100 * kinds.count("weak") / len(kinds), quartiles(values(sound)), quartiles(faulty)]
    print_table(["Sound sentences marked, %", "Marks that are `weak`, %", "Sound texts", "With a fault"], [figures])


def far(data, between=600):
    """Faults that are found two lines or more after their source, again with other prose put in after that source."""
    rng, cases = random.Random(0), []
    rows = corpora.json_rows(data / "prose/wikipedia.jsonl")
    words = [word for row in rows if row["split"] == "dev" for word in row["text"].split()]
    near = [case for _, its in written(data) for case in its if case[1] in ("contradiction", "repeat")][::2]
    for (lines, kind, at), record in zip(near, scored(laid_out(case[0])[0] for case in near), strict=True):
        spans = laid_out(lines)[1]
        ends = [link["other"][1] for link in marks_on(record, spans[at]) if link["other"]]
        if ends and (cut := sum(start < ends[0] for start, _ in spans)) < at:
            start = rng.randrange(len(words) - between)
            filler = " ".join(words[start : start + between]).partition(". ")[2].rpartition(". ")[0] + "."
            text, spans = laid_out([*lines[:cut], (filler, True), (lines[cut][0], True), *lines[cut + 1 :]])
            cases.append((text, spans[at + 1], ends[0], kind))
    found = defaultdict(list)
    for (_, span, end, kind), record in zip(cases, scored(case[0] for case in cases), strict=True):
        found[kind].append(any(link["other"] and link["other"][1] == end for link in marks_on(record, span)))
    table = ([kind, len(hits), 100 * np.mean(hits)] for kind, hits in found.items())
    print_table([f"With {between} words put between", "Copies", "Still marked, with the same `other`, %"], table)


def flags(data):
    """None of these sources calibrated the marks, and the network never saw GUM."""
    sources = {
        name: [row["text"] for row in corpora.json_rows(data / f"prose/{name}.jsonl") if row["split"] == "dev"]
        for name in ("wikinews", "onestop")
    }
    genres = ("academic", "bio", "essay", "fiction", "letter", "news", "textbook", "voyage")
    names = [name for name in corpora.gum_names(data, "test") if name.split("_")[1] in genres]
    sources["GUM test, written genres"] = [corpora.gum_syntax(data, name).text for name in names]
    table = []
    for source, texts in sources.items():
        records = scored(texts[:40], "general", "--sentences")
        table.append([source, len(records), share_marked(records), quartiles(values(records))])
    print_table(["Edited prose", "Texts", "Sentences marked, %", "Quartiles"], table)


def readers(data):
    """A sentence counts as the readers' if one of their marks touches it."""
    rows = corpora.json_rows(data / "judged/booookscore.jsonl")
    pairs = [
        (bool(marks_on(record, span)), bool(marks_on({"weak_links": row["marks"]}, span)))
        for row, record in zip(rows, scored((row["text"] for row in rows), "general", "--sentences"), strict=True)
        for span in ((sentence["start"], sentence["end"]) for sentence in record["sentences"])
    ]
    ours, theirs = np.array(pairs).T
    figures = [100 * part.mean() for part in (ours, theirs, theirs[ours], ours[theirs])]
    print_table(["Sentences", "Ours, %", "The readers', %", "Precision, %", "Recall, %"], [[len(pairs), *figures]])


PARTS = {"planted": planted, "far": far, "flags": flags, "readers": readers}

if __name__ == "__main__":
    run_parts(PARTS)
