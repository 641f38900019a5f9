"""What sets a group apart from the rest of the corpus: a recent rise, or a want of labels."""

import numpy as np

_WINDOWS = 0.02, 0.05, 0.1, 0.25  # the latest shares of the dated rows
_FALSE_DISCOVERY_RATE = 0.05
_LEAST_RISE = 2  # times the group's earlier share of the rows
_STILL_GOING = 0.25  # of a window's rows must be in its later half, or the rise is over
_UNLIKELY = 0.01
_FAR_FEWER = 0.25  # of the labelled rows that chance would give


def rising(groups: np.ndarray, days: np.ndarray, repeats: np.ndarray) -> np.ndarray:
    """Whether each group holds more of the latest rows than chance allows. Group -1 is the rows that are in none.

    Fisher's exact test in each window, corrected for the windows (Bonferroni) and the groups (Benjamini-Hochberg).
    """
    count, dated = groups.max(initial=-1) + 1, np.flatnonzero(~np.isnat(days))
    # A text sent again on the same day is no further evidence.
    dated = dated[np.unique(np.stack([repeats[dated], days[dated].astype(np.int64)]), axis=1, return_index=True)[1]]
    if not count or not len(dated):
        return np.zeros(count, bool)
    from scipy.stats import false_discovery_control, hypergeom

    groups, days = groups[dated], days[dated]
    latest_first, sizes, chances = np.sort(days)[::-1], _counts(groups, count), np.ones(count)
    for share in _WINDOWS:
        recent, later = (days >= latest_first[int(part * len(days))] for part in (share, share / 2))
        hits, window = _counts(groups[recent], count), recent.sum()
        risen = hits * (len(days) - window) >= _LEAST_RISE * (sizes - hits) * window
        risen &= _counts(groups[later], count) >= _STILL_GOING * hits
        chances = np.minimum(
            chances, np.where(risen, len(_WINDOWS) * hypergeom.sf(hits - 1, len(days), window, sizes), 1)
        )
    return false_discovery_control(chances) <= _FALSE_DISCOVERY_RATE


def short_of_labels(groups: np.ndarray, labelled: np.ndarray) -> list[bool | None]:
    """Whether each group holds far fewer labelled rows than chance would give it; None where it is too small to say."""
    from scipy.stats import hypergeom

    count = groups.max(initial=-1) + 1
    sizes, hits = _counts(groups, count), _counts(groups[labelled], count)
    few = hits < _FAR_FEWER * sizes * labelled.mean()
    sure = hypergeom.cdf(hits, len(groups), labelled.sum(), sizes) < _UNLIKELY
    return [None if is_few and not is_sure else is_few for is_few, is_sure in zip(few.tolist(), sure, strict=True)]


def _counts(groups: np.ndarray, count: int) -> np.ndarray:
    return np.bincount(groups + 1, minlength=count + 1)[1:]
