from hashlib import blake2b

from dap.selection.random import shuffled


def test_the_order_is_that_of_each_segments_digest_as_stored_orders_assume():
    segments = [f"Segment {number} über" for number in range(3000)]
    wanted = sorted(segments, key=lambda text: blake2b(f"7\t{text}".encode(), digest_size=12).digest())
    assert shuffled(segments + segments[:5], 7) == wanted
    assert shuffled([]) == []
