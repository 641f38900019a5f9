"""Tokens to feature sources. Each is fitted on the corpus, then applied to new texts by the same code."""
