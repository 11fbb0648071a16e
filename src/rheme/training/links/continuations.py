"""Passages that a weak language model wrote in place of real ones: fluent at a glance, and loose in their sense."""

import random
from functools import partial

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, LogitsProcessorList

from rheme.training.links.corpus import Continuation, Corpus, sentences_of
from rheme.training.loop import best_device, reduced_precision

WRITER = "distilbert/distilgpt2"
_CONTEXT, _LONGEST = 32, 80  # in the writer's tokens
_LIKELIEST = 100
_TEMPERATURES = (0.6, 1.1)  # a cold writer goes round in circles, and a hot one wanders


def continuations(corpus: Corpus, batches: int, size: int, rng: random.Random) -> list[Continuation]:
    device = best_device()
    torch.manual_seed(rng.getrandbits(63))
    tokenizer = AutoTokenizer.from_pretrained(WRITER, padding_side="left", truncation_side="left")
    tokenizer.pad_token = tokenizer.eos_token
    writer = AutoModelForCausalLM.from_pretrained(WRITER, attn_implementation="eager").to(device).eval()
    found = []
    for _ in range(batches):
        slots = []
        for index in (corpus.draw(rng) for _ in range(size)):
            place = rng.randrange(1, len(corpus.texts[index]))
            # Starting from the real sentence's first words keeps the writer on the subject.
            slots.append((index, place, corpus.texts[index][place].split()[: rng.randint(1, 4)]))
        prompts = [" ".join([*corpus.texts[index][max(0, at - 3) : at], *lead]) for index, at, lead in slots]
        inputs = tokenizer(prompts, padding=True, truncation=True, max_length=_CONTEXT, return_tensors="pt").to(device)
        sampler = LogitsProcessorList([partial(_sampled, heat=rng.uniform(*_TEMPERATURES))])
        with reduced_precision(device):
            written = writer.generate(
                **inputs, logits_processor=sampler, max_new_tokens=_LONGEST, pad_token_id=tokenizer.eos_token_id
            )
        rests = tokenizer.batch_decode(written[:, inputs["input_ids"].shape[1] :].tolist())
        for (index, place, lead), rest in zip(slots, rests, strict=True):
            if whole := sentences_of(" ".join(lead) + rest.partition(tokenizer.eos_token)[0])[:-1]:
                found.append(Continuation(index, place, whole))
    return found


def _sampled(_: Tensor, scores: Tensor, heat: float) -> Tensor:
    """Scores whose greatest is a draw from the likeliest tokens. The library draws from all, which is far slower."""
    best, tokens = scores.topk(_LIKELIEST)
    return scores.scatter_(1, tokens.gather(1, (best / heat).softmax(1).multinomial(1)), torch.inf)
