"""Labelled prose set in the forms that texts really take: lists, headings, letters, and answers to a prompt."""

import random
import re
from dataclasses import replace
from itertools import groupby

from rheme.analysis.links.inputs import Role
from rheme.text.words import FUNCTION_WORDS
from rheme.training.links.corpus import Corpus
from rheme.training.links.corruptions import flipped
from rheme.training.links.lines import SOUND, Line, excused

_HEADINGS = (
    "Introduction", "Background", "Overview", "Details", "Summary", "Notes", "Key points", "Discussion", "Results",
    "Part 2", "Next steps", "Why it matters", "What happened", "Conclusion", "Facts", "First", "Section 3",
)  # fmt: skip
_GREETINGS = (
    "Dear {},", "Dear Mr {},", "Dear Dr {},", "Hi {},", "Hello {}!", "Hi all,", "Hello,", "Dear Sir or Madam,",
    "Good morning, everyone.", "Hi team,", "Hey {},", "To whom it may concern:", "I hope you are well.",
)  # fmt: skip
_ASSENTS = (
    "Sure!", "Certainly!", "Of course.", "Great question!", "Yes.", "No.", "Good question.", "Happy to help.",
    "Thanks for asking.", "It depends.", "Absolutely.", "Here is a short answer:", "Sure, here you go:",
)  # fmt: skip
_CLOSINGS = (
    "I hope this helps!", "Let me know if you have any other questions.", "Thanks in advance.", "Good luck!",
    "Thank you for reading.", "I look forward to hearing from you.", "Thank you for your time.",
    "Would you like more detail?", "Feel free to ask if anything is unclear.",
)  # fmt: skip
_SIGN_OFFS = (
    "Best regards,",
    "Kind regards,",
    "Thanks,",
    "Yours sincerely,",
    "Sincerely,",
    "Best,",
    "Cheers,",
    "Love,",
)
_REQUESTS = (
    "Tell me about {0}.", "What is {0}?", "Can you explain {0}?", "What do you know about {0} and {1}?",
    "Write a short text about {0}.", "How does {0} relate to {1}?", "Why does {0} matter?", "Who was {0}?",
    "What happened with {0}?", "I have a question about {0}, and about {1}.", "When did {0} {1}?", "{0} {1}",
    "How do I deal with {0}?", "Where is the {0} of {1}?", "Write a story with {0} in it.", "Which {0} has {1}?",
    "What should I do about {0}?", "Who has the {0} in {1}?", "Give me some advice on {0}.", "Describe {0}.",
)  # fmt: skip
_TASKS = ("Summarise this.", "Rewrite the text above.", "What does this say?", "Explain it to me.", "Please fix this.")
_PROMPTS_TO_GO_ON = ("Go on.", "Tell me more.", "And then?", "Why?", "Thanks. What else?", "Continue.", "Really?")
_OPEN_PROMPTS = ("Write something.", "Tell me something interesting.", "Give me an example.", "Write a paragraph.")
_STATEMENT = re.compile(r"(.{2,60}?) (is|are|was|were|can|could|will|should|has|have|had) (.+)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")


def key_phrase(sentences: list[str], rng: random.Random) -> str:
    """A run of content words. Long words and names are the likeliest."""
    words = re.findall(r"[\w'-]+|\S", " , ".join(sentences))
    runs = groupby(words, lambda word: word[0].isalnum() and word.lower() not in FUNCTION_WORDS)
    phrases = [" ".join(list(run)[-3:]) for content, run in runs if content] or ["this"]
    return rng.choices(phrases, [min(len(phrase), 16) ** 2 * (1 + phrase.istitle()) for phrase in phrases])[0]


def as_list(lines: list[Line], rng: random.Random) -> list[Line]:
    """A run of the lines as items. Unnumbered ones are sound in any order, and no item may be foreign."""
    start = rng.choice([0, rng.randrange(len(lines)), rng.randrange(len(lines))])
    stop = rng.choice([len(lines), min(len(lines), start + rng.randint(2, 6))])
    role, style = rng.choice([Role.ITEM, Role.ITEM, Role.STEP]), rng.choice(["whole"] * 3 + ["open", "led", "phrase"])
    items: list[Line] = []
    for line in lines[start:stop]:
        sentence, target = line.sentence, line.target
        if items and style in ("whole", "led") and target == SOUND and rng.random() < 0.2:
            items.append(line)  # an item's second sentence
            continue
        if style == "open":
            sentence = sentence.rstrip(".") or sentence
        elif style == "led":
            sentence = f"{_capital(key_phrase([sentence], rng))}: {sentence}"
        elif style == "phrase":
            sentence = _capital(key_phrase([sentence], rng))
            target = SOUND if target and "foreign" not in target else None
        target = excused(target, "gap", "misplaced") if role is Role.ITEM else target
        items.append(replace(line, sentence=sentence, target=target, role=role))
    if role is Role.ITEM and rng.random() < 0.5 and all(item.role is role and not item.other for item in items):
        items[1:] = rng.sample(items[1:], len(items) - 1)
    before, after = lines[:start], lines[stop:]
    if before and rng.random() < 0.5:
        before[-1] = replace(before[-1], sentence=before[-1].sentence.rstrip(".:") + ":")
    return [*before, *items, *(replace(line, target=excused(line.target, "gap")) for line in after[:1]), *after[1:]]


def with_headings(lines: list[Line], rng: random.Random) -> list[Line]:
    """A heading bridges a gap, and excuses nothing else."""
    found, rate = [], rng.choice([0.15, 0.3, 1.0])
    for at, line in enumerate(lines):
        if rng.random() < (rate if at else 0.6):
            phrase = key_phrase([each.sentence for each in lines[at : at + (1 if rate == 1 else 2)]], rng)
            heading = rng.choice([rng.choice(_HEADINGS), phrase.title(), _capital(phrase)])
            found.append(Line(heading, role=Role.HEADING))
            line = replace(line, target=excused(line.target, "gap") if at else line.target)
        found.append(line)
    return found


def as_letter(lines: list[Line], opens: bool, names_from: list[str], rng: random.Random) -> list[Line]:
    """Greetings and sign-offs are sound wherever a text starts and ends."""
    names = _NAME.findall(" ".join(names_from[:20])) or ["all"]
    before = [rng.choice(_GREETINGS).format(rng.choice(names))] * (opens and rng.random() < 0.7)
    sign_off, name = rng.choice(_SIGN_OFFS), " ".join(rng.choices(names, k=rng.randint(1, 2)))
    after = [rng.choice(_CLOSINGS)] * (rng.random() < 0.6) + rng.choice([[], [sign_off, name], [f"{sign_off} {name}"]])
    return [*(Line(text, None, SOUND) for text in before), *lines, *(Line(text, None, SOUND) for text in after)]


def courtesy(rng: random.Random) -> str:
    return rng.choice(_ASSENTS + _CLOSINGS)


def with_prompt(lines: list[Line], corpus: Corpus, index: int, rng: random.Random) -> list[Line]:
    """The lines as an answer. One that starts on another subject than its prompt is foreign from its first line."""
    first, text = lines[0], corpus.texts[index]
    place, wrong = first.place or 0, rng.random() < 0.3
    if wrong:
        twin = int(corpus.twins[index][place][0])
        other = corpus.texts[
            rng.choice([twin, rng.choice(corpus.neighbours[index]), corpus.draw(rng), corpus.draw(rng)])
        ]
        wrong = other is not text
    if wrong:
        prompt = _prompt(other, rng.choice([0, rng.randrange(len(other))]), corpus, rng)
        first = replace(first, target={"foreign": 1.0})
    elif first.place is None:
        return lines
    elif place == 0 and rng.random() < 0.06:
        prompt = [rng.choice(_OPEN_PROMPTS)]
    else:
        prompt = _prompt(text, place, corpus, rng)
        first = replace(first, target=excused(first.target, "gap"))
    if rng.random() < 0.15:  # an earlier turn on another subject
        prompt = corpus.texts[corpus.draw(rng)][: rng.randint(1, 2)] + prompt
    assent = [Line(rng.choice(_ASSENTS), None, SOUND)] * (rng.random() < 0.15)
    return [*(Line(sentence, role=Role.PROMPT) for sentence in prompt), *assent, first, *lines[1:]]


def _prompt(text: list[str], place: int, corpus: Corpus, rng: random.Random) -> list[str]:
    """What might be said to make someone say `text` from `place` on."""
    before, answer = text[max(0, place - rng.randint(1, 2)) : place], text[place : place + rng.choice([1, 1, 2, 4])]
    if before and before[-1].endswith("?"):
        return before
    if before and rng.random() < 0.4:
        return [*before, rng.choice(_PROMPTS_TO_GO_ON)]
    way, sentence = rng.random(), rng.choice(answer)
    short = " ".join(sentence.split(", ")[0].split()[: rng.randint(5, 14)]).rstrip(".,")
    if way < 0.1:  # an answer may repeat its source
        asked = [*answer[:3], rng.choice(_TASKS)]
    elif way < 0.17:  # and may deny what it is asked
        claim = flipped(short, set(), corpus.antonyms, rng)
        asked = [rng.choice(["Is it true that {}?", "I heard that {}.", "{}, right?"]).format(claim)]
    elif way < 0.5 and (parts := _STATEMENT.match(short)):
        subject, verb, rest = parts.groups()
        wh = rng.choice(["Why ", "When ", "How ", "Where ", ""])
        asked = [rng.choice([f"{wh}{verb} {subject} {rest}?", f"What {verb} {subject}?", f"Who {verb} {rest}?"])]
    else:
        asked = [rng.choice(_REQUESTS).format(key_phrase(answer, rng), key_phrase(answer, rng))]
    return [*before, *(_capital(s.lower() if rng.random() < 0.3 else s) for s in asked)]


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
