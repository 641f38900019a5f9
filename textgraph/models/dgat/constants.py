"""The default model's settings and tuned numbers. All were chosen on rows set aside from training."""

import math
from dataclasses import dataclass

from textgraph.core.errors import TextGraphError


@dataclass(frozen=True)
class Settings:
    """A recipe's [model] table."""

    rounds: int = 2  # of self-training
    hops: int = 2  # that beliefs travel in each round
    label_cost: float = 3.0  # a labelled row's sample weight
    guess_cost: float = 0.3  # a pseudo-labelled row's
    hint_cost: float = 3.0  # that of a class's own name, read as one more example
    sharpen: float = 1.5  # multiplies a pseudo-label's logits
    validation: bool = True  # on a benchmark, its validation rows take the folds' place
    encoder_share: float | None = None  # of new rows, the least sure, that it is asked about; by default, by its speed
    fine_tune: bool | None = None  # the encoder; by default, on a GPU and with plenty of labels

    def __post_init__(self) -> None:
        if min(self.rounds, self.hops, self.guess_cost, self.hint_cost) < 0 or min(self.label_cost, self.sharpen) <= 0:
            raise TextGraphError("label_cost and sharpen must be above 0, and the others at least 0")
        if not 0 <= (self.encoder_share or 0) <= 1:
            raise TextGraphError("encoder_share must be from 0 to 1")


# The text reader
FEATURE_SCALES = {"topics": 0.4, "lsa": 0.27, "word2vec": 0.27, "linked": 0.75}  # beside TF-IDF's 1
MULTI_LABEL_SCALE = 0.4  # one vector for a whole text says less about each of its several labels
MULTI_LABEL_SHARE = 0.1  # with fewer rows of several labels than this, classes are treated as rivals
BIAS_SCALE = 0.3
OWN_TOPIC_SHARE = 0.5  # beside the mean topic of a row's links
TOPIC_HOPS, TOPIC_RESTART = 4, 0.2  # that topics travel along links; a row's own, beside its neighbours' 1
TERM_SMOOTHING = 0.3  # pseudo-counts behind a term's prior variance
LEAST_SHARED_VARIANCE, LEAST_LABEL_VARIANCE = 0.02, 0.05

# Self-training
MAX_PSEUDO_LABELS = 60_000  # a larger corpus is sampled
SELF_TRAINING_PASSES = 5
SELF_TRAINING_BALANCE = 0.5  # how far labelled classes are still evened out, once the class prior is known
LEAST_PRIOR_LEFT = 0.1  # of a class's share, however much of it the labelled rows take
LABEL_WEIGHT = 3.0  # for the network and the encoder, beside a pseudo-label's mean of 1

# The class prior
PRIOR_ROWS = 10_000
PRIOR_ESTIMATE_ROWS = 300  # the model's estimate is as good as a count of this many checked rows
PRIOR_DRIFTS = 0.03, 0.3, 0.6, 1.2  # how far its logs may be from the labels', each as likely
PRIOR_NOISE_FLOOR = 0.1
PRIOR_SHARPEN = 1.75
PRIOR_GAIN = 1.4  # confusion between classes mutes any change in their mean probabilities

# The Gaussian prior on the fusion's weights: means, and standard deviations
SHARPNESS_MEAN, SHARPNESS_SPREAD = math.log(7), 1.0
CHANNEL_WEIGHTS, OTHER_CHANNEL_WEIGHT = {"text": 1.0, "lexical": 0.1, "links": 0.8, "pretrained": 1.0}, 0.08
SUPPORT_GATE_MEAN = 0.7  # a graph counts for more where a row's edges are strong
GATE_SPREADS = 0.55, 0.2, 0.2, 0.2
ATTENTION_MEANS, ATTENTION_SPREAD = (5.0, 1.0, 0.0), 1.5
BIAS_SPREAD, MULTI_LABEL_BIAS_SPREAD = 0.15, 0.75
UNLINKED_WEIGHT = 0.1  # of a held-out row without its links, as a new text may come

# The pretrained encoder
ENCODER_SHRINKAGE, SHRINKAGE_ROWS = 0.5, 2_000  # added to the classes' scatter; past so many labels, it grows with them
ENCODER_BLEND_MEANS = 0.5, 0.8  # the prior's medians for the logits so far, and for its own
ENCODER_FADE = 0.8  # of the rows that it is asked about, it counts in full for this share

# Fine-tuning it
TUNING_LABELS = 1_000  # with fewer, it is done only on request
TUNED_SHARE = 2 / 3  # of the layers, from the top
TUNING_EPOCHS, TUNING_BATCH, MOST_TUNING_STEPS = 2, 32, 3_000
TUNING_RATES = 5e-5, 1e-3  # of the encoder, and of the classifier
TUNING_FOLD_SHARE = 0.25  # of as many steps, for the folds' own encoders together

# The network's first word vectors
WORD_DIMENSIONS = 96
CONTEXT_WINDOW, CONTEXT_WORDS, CONTEXT_TOKENS = 2, 5_000, 300_000
CONTEXT_SMOOTHING = 0.75  # word2vec's power on a context's count
AXES_SAMPLE = 20_000  # rows or tokens from which principal axes are found

# Its shape
MOST_WORDS = 256  # read from a text's start; the readers have the rest
MOST_STEPS = 32  # of the BiLSTM; a longer text is read in this many runs of words
LSTM_WIDTH, NODE_WIDTH, HEADS = 32, 64, 4
NEIGHBOURS = 6  # a row's strongest, in each graph
SUMMARISED, SUMMARY_SCALE = ("topics", "lsa"), 0.5

# Its training
NETWORK_ROWS = 60_000  # a larger corpus is sampled
BATCH_SIZE, FEWEST_BATCHES = 128, 6
USUAL_STEPS, USUAL_CLASSES, MOST_STEPS_FACTOR = 480, 16, 2  # more classes take more steps, by their root
FEWEST_EPOCHS, MOST_EPOCHS = 2, 16
WHOLE_SHARE, FEWEST_WHOLE_STEPS = 0.25, 50  # the other steps train the bag of words alone
WARM_UP_STEPS = 20
LEARNING_RATES, ADAM_BETAS = (0.012, 0.006), (0.9, 0.98)  # of the output layer, and of the others
SINGLE_LABEL_STEPS, MULTI_LABEL_STEPS = (1.5, 0.06), (7.0, 0.15)  # the adversary's, and the terms' learning rate
DROPOUT, LABEL_SMOOTHING = 0.2, 0.1
TOKEN_DROPOUT, PSEUDO_LABEL_TOKEN_DROPOUT = 0.05, 0.35
RELABELLINGS = 3
RELABELLING_WEIGHTS = 0.27, 1.6  # of the logs of the readers' pseudo-label, and of the network's own logits
FOLD_SHARE, FEWEST_FOLD_STEPS = 0.2, 60  # of as many steps, for each fold's own network

# Its weight beside the readers: the prior's medians for them and for it, and the deviation of their logs
BLEND_MEANS, BLEND_SPREAD = (0.6, 0.5), 0.3
ASKED_SURENESS = 0.85, 0.95  # the readers' top probability: it is heard in full below the first, and not past the last
USUAL_WORDS, LINKED_SHARE = 24, 0.1  # its say falls in proportion with more words, and to this share with a link
