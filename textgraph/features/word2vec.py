"""Word vectors by skip-gram with negative sampling (Mikolov et al. 2013), with the original tool's defaults."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.jit import kernel
from textgraph.core.linalg import add_scaled, dot, unit_rows
from textgraph.core.ragged import kept_offsets
from textgraph.text import PUNCTUATION, Tokens

_WORDS_TO_READ = 4_000_000
_LEARNING_RATE = 0.025  # at first; it falls to 0
_NEGATIVES, _NOISE_POWER, _NOISE_DRAWS = 5, 0.75, 1_000_003
_COMMON_SHARE = 1e-3  # a word that is commoner than this is often skipped


@dataclass(frozen=True)
class Settings:
    dimensions: int = 100
    window: int = 10
    passes: int = 40  # at most; a large corpus gets fewer


def word_vectors(tokens: Tokens, words: list[str], settings: Settings, seed: int) -> np.ndarray:
    """Return a centred vector of length 1 for each of `words`, or zeros for one that is too rare to learn."""
    random, wordlike = np.random.default_rng(seed), tokens.kinds != PUNCTUATION
    counts = np.bincount(tokens.ids[wordlike], minlength=len(tokens.words))
    vectors = np.zeros((len(words), settings.dimensions), np.float32)
    if not words:
        return vectors
    passes = min(settings.passes, max(2, _WORDS_TO_READ // int(counts.sum())))
    counts[counts < (2 if counts.max() > 20 else 1)] = 0
    rarity = _COMMON_SHARE * counts.sum() / counts.clip(1)
    chance_kept = (np.sqrt(rarity) + rarity) * (counts > 0)
    noise = random.choice(len(counts), _NOISE_DRAWS, p=counts**_NOISE_POWER / (counts**_NOISE_POWER).sum())
    inputs = (random.uniform(-1, 1, (len(counts), settings.dimensions)) / settings.dimensions).astype(np.float32)
    outputs = np.zeros_like(inputs)
    for number in range(passes):
        kept = wordlike & (random.random(len(wordlike)) < chance_kept[tokens.ids])
        reaches = random.integers(1, settings.window + 1, kept.sum())
        rates = _LEARNING_RATE * (1 - np.linspace(number, number + 1, kept.sum(), endpoint=False) / passes)
        draws = np.roll(noise, random.integers(_NOISE_DRAWS))
        _train_pass(tokens.ids[kept], kept_offsets(tokens.offsets, kept), reaches, rates, draws, inputs, outputs)
    numbers = {word: number for number, word in enumerate(tokens.words) if counts[number]}
    if known := [column for column, word in enumerate(words) if word in numbers]:
        found = inputs[[numbers[words[column]] for column in known]]
        vectors[known] = unit_rows(found - found.mean(0))
    return vectors


@kernel
def _train_pass(
    ids: np.ndarray,
    offsets: np.ndarray,
    reaches: np.ndarray,
    rates: np.ndarray,
    noise: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """Each word within a token's reach learns to tell that token from some that are drawn from `noise`."""
    width, drawn = inputs.shape[1], 0
    change = np.zeros(width, np.float32)
    for text in range(len(offsets) - 1):
        for at in range(offsets[text], offsets[text + 1]):
            for other in range(max(at - reaches[at], offsets[text]), min(at + reaches[at] + 1, offsets[text + 1])):
                if other == at:
                    continue
                change[:], context = 0, ids[other] * width
                for sample in range(_NEGATIVES + 1):
                    drawn = (drawn + 1) % len(noise)
                    target = noise[drawn] if sample else ids[at]
                    if not sample or target != ids[at]:
                        chance = 1 / (1 + np.exp(-dot(inputs, context, outputs, target * width, width)))
                        step = rates[at] * ((sample == 0) - chance)
                        add_scaled(change, 0, outputs, target * width, step, width)
                        add_scaled(outputs, target * width, inputs, context, step, width)
                add_scaled(inputs, context, change, 0, 1, width)
