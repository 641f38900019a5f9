"""The default model: linear readers of the text and attention over graphs, fused, and self-trained.

`training.fit` tells the whole story in order, and names the file that has each step. `scorer.Dgat` is what it saves.
Every tuned number is in `constants`.
"""
