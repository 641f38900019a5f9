"""The stages joined up: `build` a corpus, `train` a model on it, and `classify` new texts."""
