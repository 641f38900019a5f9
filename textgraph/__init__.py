"""Classify texts with graph attention networks."""
