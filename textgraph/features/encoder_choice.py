"""The encoder that `--encoder auto` means. docs/encoders.md has the measurements behind each."""

from collections.abc import Sequence

from textgraph.text.normalisation import has_chinese

AUTO, NONE = "auto", "none"
CHINESE = "google-bert/bert-base-chinese"
ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DOWNLOAD_MEGABYTES = {CHINESE: 410, ENGLISH: 440, MULTILINGUAL: 480}

_SAMPLE_TEXTS, _SAMPLE_CHARS = 2_000, 300
_MAIN_LANGUAGE_SHARE = 0.85
_FOREIGN_LETTER_SHARE = 0.005  # English has far fewer letters outside ASCII, and French or German has more


def encoder_for(texts: Sequence[str]) -> str:
    """A model of the texts' own language or, if they have no main one that we have measured, a multilingual one."""
    sample = [text[:_SAMPLE_CHARS] for text in texts[:: 1 + len(texts) // _SAMPLE_TEXTS] if any(map(str.isalpha, text))]
    others = [text for text in sample if not has_chinese(text)]
    if len(others) <= (1 - _MAIN_LANGUAGE_SHARE) * len(sample):
        return CHINESE
    letters = [letter.isascii() for text in others for letter in text if letter.isalpha()]
    is_english = letters.count(False) <= _FOREIGN_LETTER_SHARE * len(letters)
    return ENGLISH if is_english and len(others) >= _MAIN_LANGUAGE_SHARE * len(sample) else MULTILINGUAL
