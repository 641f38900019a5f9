"""The default model: linear classifiers and graph attention, fused and self-trained; then a network and an encoder.

`training.fit` has the four steps, and `channels` each source of evidence. `scorer.Dgat` is what it saves.
Every tuned number is in `constants`.
"""
