"""The default model: linear readers and attention over graphs, fused and self-trained, and the paper's network.

`training.fit` tells the whole story in order, and names the file that has each step. `scorer.Dgat` is what it saves.
Every tuned number is in `constants`.
"""
