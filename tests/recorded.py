"""Holds `general` and `fast` to their recorded scores on 30 model-written texts. It needs only the core install.

python tests/recorded.py [--record]    # record again when the signature has changed
"""

import json
import platform
import sys
from pathlib import Path

import rheme

PATH = Path(__file__).with_name("recorded.json")
# On x86 the networks give the same bits everywhere. Other processors are untried, and int8 amplifies a last bit.
FURTHEST = 0.0002 if platform.machine() in ("x86_64", "AMD64") else 0.03


def scores_of(texts):
    results = [[rheme.score(text, model, jobs=1) for text in texts] for model in ("general", "fast")]
    return {own[0].model.rpartition("|")[0]: [result.score for result in own] for own in results}


def check():
    recorded = json.loads(PATH.read_bytes())
    found = scores_of(recorded["texts"])
    assert found.keys() == recorded["scores"].keys(), "the weights have changed; record again"
    for model, scores in found.items():
        apart = sorted(abs(now - then) for now, then in zip(scores, recorded["scores"][model], strict=True))
        assert apart[-1] <= FURTHEST, (model, apart)


if __name__ == "__main__":
    if "--record" in sys.argv:
        texts = json.loads(PATH.read_bytes())["texts"]
        PATH.write_text(json.dumps({"texts": texts, "scores": scores_of(texts)}, indent=1) + "\n", encoding="utf-8")
    check()
