"""What an analyst would use instead. Each peer is made from the corpus's texts, then fitted to labels.

As whole processes, for timing (tfidf-svm and fasttext):

    python benchmarks/peers.py NAME fit DOCS.csv MODEL
    python benchmarks/peers.py NAME classify NEW.csv MODEL OUTPUT.csv

They need `pip install jieba pandas fasttext-numpy2`. Each imports only its own libraries.
"""

import pickle
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

_has_chinese = re.compile("[\u4e00-\u9fff]").search
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_is_word = re.compile(r"\w").search


def cut(text: str) -> list[str]:
    if _has_chinese(text):
        import jieba

        jieba.setLogLevel("ERROR")
        return list(filter(_is_word, jieba.cut(text.lower())))
    return re.findall(r"\w+", text.lower())


def labelled(texts: list[str], labels: list[str]) -> tuple[list[str], list[str]]:
    return [text for text, label in zip(texts, labels, strict=True) if label], list(filter(None, labels))


class TfidfSvm:
    """Sublinear TF-IDF of words and of character n-grams, and scikit-learn's linear SVM."""

    def __init__(self, texts: list[str]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        chinese = 2 * sum(map(bool, map(_has_chinese, texts))) > len(texts)
        analyzer, sizes = ("char", (1, 2)) if chinese else ("char_wb", (3, 5))
        self.words = TfidfVectorizer(analyzer=cut, sublinear_tf=True, min_df=2).fit(texts)
        self.grams = TfidfVectorizer(analyzer=analyzer, ngram_range=sizes, sublinear_tf=True, min_df=2).fit(texts)

    def features(self, texts: list[str]):
        from scipy.sparse import hstack
        from sklearn.preprocessing import normalize

        return normalize(hstack([self.words.transform(texts), self.grams.transform(texts)], "csr"))

    def fit(self, texts: list[str], labels: list[str]) -> None:
        from sklearn.multiclass import OneVsRestClassifier
        from sklearn.svm import LinearSVC

        texts, labels = labelled(texts, labels)
        self.multi = any("|" in label for label in labels)
        targets = pd.Series(labels).str.get_dummies("|") if self.multi else labels
        self.model = OneVsRestClassifier(LinearSVC(class_weight="balanced")) if self.multi else LinearSVC()
        self.model.fit(self.features(texts), np.array(targets))
        self.classes = np.array(targets.columns) if self.multi else self.model.classes_

    def predict(self, texts: list[str]) -> list[str]:
        if not self.multi:
            return self.model.predict(self.features(texts)).tolist()
        scores = self.model.decision_function(self.features(texts))
        return ["|".join(self.classes[row >= min(row.max(), 0)]) for row in scores]


class VectorRidge(TfidfSvm):
    """The same TF-IDF beside mean skip-gram vectors, learnt from all the texts, under ridge regression."""

    def __init__(self, texts: list[str]) -> None:
        from gensim.models import Word2Vec
        from sklearn.preprocessing import normalize

        super().__init__(texts)
        sentences = list(map(cut, texts))
        passes = int(np.clip(4_000_000 // sum(map(len, sentences)), 5, 40))
        learnt = Word2Vec(sentences, sg=1, window=10, min_count=2, epochs=passes, workers=1, seed=0)
        table = learnt.wv[self.words.get_feature_names_out()]
        self.table = normalize(table - table.mean(0))
        self.centre = normalize(self.words.transform(texts) @ self.table).mean(0)

    def features(self, texts: list[str]):
        from scipy.sparse import hstack
        from sklearn.preprocessing import normalize

        vectors = normalize(normalize(self.words.transform(texts) @ self.table) - self.centre)
        return hstack([super().features(texts), 0.7 * vectors], "csr")

    def fit(self, texts: list[str], labels: list[str]) -> None:
        from sklearn.linear_model import RidgeClassifier

        texts, labels = labelled(texts, labels)
        self.multi, self.model = False, RidgeClassifier(alpha=0.3).fit(self.features(texts), labels)


class FastText:
    """About 400,000 updates, since its default of five passes underfits a small set."""

    def __init__(self, texts: list[str]) -> None:
        self.subwords = {"minn": 1, "maxn": 2} if any(map(_has_chinese, texts)) else {}

    def fit(self, texts: list[str], labels: list[str]) -> None:
        import fasttext

        texts, labels = labelled(texts, labels)
        with tempfile.TemporaryDirectory() as scratch:
            lines = (f"__label__{label} {' '.join(cut(text))}\n" for text, label in zip(texts, labels, strict=True))
            (path := Path(scratch, "train.txt")).write_text("".join(lines), "utf-8")
            options = {"lr": 0.5, "epoch": max(25, 400_000 // len(texts)), "dim": 50, "bucket": 200_000, "thread": 12}
            self.model = fasttext.train_supervised(str(path), verbose=0, **options, **self.subwords)

    def predict(self, texts: list[str]) -> list[str]:
        found, _ = self.model.predict([" ".join(cut(text)) for text in texts])
        return [best.removeprefix("__label__") for (best,) in found]


class EncoderLr:
    """Logistic regression on a pretrained sentence encoder, by default a multilingual one."""

    def __init__(self, texts: list[str], encoder: str | None = None) -> None:
        from sentence_transformers import SentenceTransformer

        self.encoder = SentenceTransformer(encoder or _MULTILINGUAL)
        self.embedded: dict[str, np.ndarray] = {}

    def features(self, texts: list[str]) -> np.ndarray:
        fresh = sorted(set(texts) - set(self.embedded))
        self.embedded |= dict(
            zip(fresh, self.encoder.encode(fresh, batch_size=64, normalize_embeddings=True), strict=True)
        )
        return np.stack([self.embedded[text] for text in texts])

    def fit(self, texts: list[str], labels: list[str]) -> None:
        from sklearn.linear_model import LogisticRegression

        texts, labels = labelled(texts, labels)
        self.model = LogisticRegression(C=10, max_iter=500).fit(self.features(texts), labels)

    def predict(self, texts: list[str]) -> list[str]:
        return self.model.predict(self.features(texts)).tolist()


class SetFit:
    """SetFit with the twenty rounds of pairs that its paper uses. It needs `pip install setfit`."""

    def __init__(self, texts: list[str], encoder: str | None = None) -> None:
        self.encoder = encoder or _MULTILINGUAL

    def fit(self, texts: list[str], labels: list[str]) -> None:
        import setfit
        from datasets import Dataset

        self.model = setfit.SetFitModel.from_pretrained(self.encoder)
        rows = Dataset.from_dict(dict(zip(("text", "label"), labelled(texts, labels), strict=True)))
        with tempfile.TemporaryDirectory() as scratch:
            options = setfit.TrainingArguments(scratch, num_iterations=20, save_strategy="no", report_to="none")
            setfit.Trainer(self.model, options, rows).train()

    def predict(self, texts: list[str]) -> list[str]:
        return list(self.model.predict(texts, batch_size=64))


ENCODER_PEERS = {"encoder-lr": EncoderLr, "setfit": SetFit}
PEERS = {"tfidf-svm": TfidfSvm, "vector-ridge": VectorRidge, "fasttext": FastText, **ENCODER_PEERS}


def main(name: str, verb: str, table: str, saved: str, output: str = "") -> None:
    docs = pd.read_csv(table, dtype=str, keep_default_na=False)
    texts = docs.text.tolist()
    if verb == "fit":
        peer = PEERS[name](texts)
        peer.fit(texts, docs.label.tolist())
        peer.model.save_model(saved) if name == "fasttext" else Path(saved).write_bytes(pickle.dumps(peer))
        return
    if name == "fasttext":
        import fasttext

        peer = FastText([])
        peer.model = fasttext.load_model(saved)
    else:
        peer = pickle.loads(Path(saved).read_bytes())
    docs.assign(predicted=peer.predict(texts)).to_csv(output, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
