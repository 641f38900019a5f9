"""Novelty: the chance that a text is unlike the labelled rows, learnt from labelled and unlabelled rows (PU learning).

Such a text may be of a class that has no labels, or only from another time or place. Once there is a random check, its
rows alone stand for the labelled ones, since they were drawn from the unlabelled.

`label_density` finds the regions that labels don't reach, `detector` trains a linear model on those, and `posterior`
turns its held-out scores into chances. It runs before any architecture, and serves them all.
"""
