"""Texts to tokens, and tokens to keywords."""

from textgraph.text.keywords import KeywordExtractor, Keywords
from textgraph.text.kinds import PUNCTUATION, STOP, Kind
from textgraph.text.normalisation import normalise
from textgraph.text.tokenizer import Tokenizer
from textgraph.text.tokens import Tokens

__all__ = ["PUNCTUATION", "STOP", "KeywordExtractor", "Keywords", "Kind", "Tokenizer", "Tokens", "normalise"]
