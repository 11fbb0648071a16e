"""The layouts of GCDC, TOEFL11 and ICLE, filled with our own texts."""

import csv

import pytest

from rheme import InputError
from rheme.formats.corpora import read_gcdc, read_icle, read_toefl11


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture
def gcdc(tmp_path, records):
    for domain, extra in (("Yahoo", "question"), ("Enron", "subject")):
        for split, rows in (("train", records[:24]), ("test", records[24:])):
            with (tmp_path / f"{domain}_{split}.csv").open("w", newline="") as file:
                header = ["text_id", extra, "text", "ratingA1", "labelA", "labelM"]
                cells = ([r["id"], "Is this long enough to be prose?", r["text"], 1, r["label"], 2] for r in rows)
                csv.writer(file).writerows([header, *cells])
    return tmp_path


def test_gcdc_has_a_part_for_each_domain(gcdc, records):
    yahoo, enron = read_gcdc(gcdc)
    assert (yahoo.title, enron.title, len(yahoo.rows), len(yahoo.test)) == ("Yahoo", "Enron", 24, 12)
    assert [(row.document.id, row.document.text, row.label) for row in yahoo.test] == [
        (record["id"], record["text"], record["label"]) for record in records[24:]
    ]
    assert {row.label for row in read_gcdc(gcdc, "labelM")[0].rows} == {2}
    (gcdc / "Enron_test.csv").unlink()
    with pytest.raises(InputError, match=r"holds no Enron_test\.csv"):
        read_gcdc(gcdc)


def test_one_command_sets_gcdc_beside_the_papers_tables(run, gcdc):
    printed = run("evaluate", gcdc, "--corpus", "gcdc", "--method", "gcn:edu", "--folds", 2, "--set", "epochs=2")
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert {
        "accuracy Yahoo Enron average paper",
        "majority 33.33 ±0.00 33.33 ±0.00 33.33",
        "published: RST graphs 62.50 61.15 59.90",
        "published: RST graphs 52.73 53.01 50.09",
    } <= set(lines)


def test_toefl11_reads_both_kinds_of_index(tmp_path):
    essays = {f"data/text/responses/original/{n}.txt": f"Essay {n} is na\xefve.".encode("cp1252") for n in (1, 2, 3)}
    indexes = {
        "training": "\ufeff1.txt,P1,KOR,low\r\n\r\n",
        "dev": "2.txt\tP2\tDEU\thigh\t\n",
        "test": "3.txt,P1,medium\n",
    }
    fill(tmp_path, essays | {f"data/text/index-{name}.csv": content for name, content in indexes.items()})
    (part,) = read_toefl11(tmp_path, "prompt")
    assert [(row.document.text, row.label, row.group) for row in part.rows + part.test] == [
        ("Essay 1 is naïve.", "low", "p1"),
        ("Essay 2 is naïve.", "high", "p2"),
        ("Essay 3 is naïve.", "medium", "p1"),
    ]
    (tmp_path / "data/text/index-test.csv").unlink()
    assert [row.fields for row in read_toefl11(tmp_path)[0].test] == [{"prompt": "P2", "language": "DEU"}]
    fill(tmp_path, {"data/text/index-dev.csv": "9.txt,P2,DEU,high"})
    with pytest.raises(InputError, match=r"index-dev\.csv:1: there is no essay"):
        read_toefl11(tmp_path)


def test_icle_takes_the_first_score_and_groups_by_topic_and_language(tmp_path):
    files = {
        "essays/AA01.txt": "<ICLE-AA-01>\r\nMoney matters.",
        "essays/BB02.txt": "Prisons fail.",
        "OrganizationScores.txt": "AA01\t3.5,2\r\nBB02\t3\r\n",
        "OrganizationFolds.txt": "BB02\r\n\r\nAA01\r\n",
        "topics.csv": "ID,Topic,Language\nAA01,Money,Czech\nBB02,Prisons,Polish\n",
    }
    topics = str(fill(tmp_path, files) / "topics.csv")
    rows = read_icle(tmp_path, topics)[0].rows
    assert [(row.document.text, row.label, row.group, row.fields["fold"]) for row in rows] == [
        ("Money matters.", 3.5, "money+czech", 2),
        ("Prisons fail.", 3, "prisons+polish", 1),
    ]
    assert read_icle(tmp_path, topics, "topic")[0].rows[0].group == "money"
    assert read_icle(tmp_path)[0].rows[0].group is None
    fill(tmp_path, {"topics.csv": "id,topic\nAA01,Money\n"})
    with pytest.raises(InputError, match=r"Scores\.txt:2: .* has no topic for BB02"):
        read_icle(tmp_path, topics)
    fill(tmp_path, {"OrganizationScores.txt": "AA01\t2,5\n"})
    with pytest.raises(InputError, match=r"Scores\.txt:1: expected an id and scores from 1 to 4"):
        read_icle(tmp_path)
