"""The chance that a text belongs to no known class, learnt from labelled and unlabelled rows (PU learning).

`label_density` finds the regions that labels don't reach, `detector` trains a linear reader on those, and `posterior`
turns its held-out scores into chances. It runs before any architecture, and serves them all.
"""
