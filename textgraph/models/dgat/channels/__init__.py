"""The sources of evidence that the default model combines. To add one, write its file and list it here."""

from textgraph.core.recipe import Recipe
from textgraph.models.dgat.channels.base import Channel
from textgraph.models.dgat.channels.encoder import EncoderChannel, EncoderTeacher
from textgraph.models.dgat.channels.graph import GraphChannel
from textgraph.models.dgat.channels.lexical import LexicalChannel
from textgraph.models.dgat.channels.text import TextChannel
from textgraph.models.dgat.training_set import TrainingSet


def channels_for(recipe: Recipe, data: TrainingSet) -> list[Channel]:
    """Those that the recipe lists and the corpus has. Consulted channels are asked in this order."""
    corpus = data.corpus
    channels: list[Channel] = [TextChannel(data), LexicalChannel(data)]
    channels += [EncoderTeacher(data)] if data.has_teacher else []
    channels += [GraphChannel(name) for name in corpus.edges]
    if "tokens" in recipe.features and corpus.sequences is not None and corpus.sequences.vectors.size:
        from textgraph.models.dgat.channels.network import NetworkChannel  # only now, since it imports torch

        channels.append(NetworkChannel(data))
    return channels + ([EncoderChannel(data)] if data.has_encoder and data.settings.encoder_share != 0 else [])
