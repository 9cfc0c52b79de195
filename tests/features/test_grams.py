import numpy as np

from dap_features.grams import find


def test_the_known_hashes_are_found_as_numpy_finds_them():
    generator = np.random.default_rng(0)
    known = np.sort(generator.integers(0, 2**64, 200_000, np.uint64))  # enough for strangers to pass the sieve
    hashes = generator.permutation(np.r_[known[::7], known[:9], generator.integers(0, 2**64, 50_000, np.uint64)])
    places, at = find(hashes, known)
    assert places.tolist() == np.flatnonzero(np.isin(hashes, known)).tolist()
    assert known[at].tolist() == hashes[places].tolist()
