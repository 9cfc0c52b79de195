import random

import pytest

from dap.errors import DapError
from dap.metrics.imported import SegmentScores, check_scale, segment_scores


def read(tmp_path, lines, output="after.txt", encoding="utf-8", **more):
    (tmp_path / "scores.csv").write_text("\r\n".join(lines) + "\r\n", encoding, newline="")
    return segment_scores(tmp_path / "scores.csv", output, ["before.txt"], **more).values


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (None, "{score}"),
        (None, "{score},"),
        (None, "{comma};"),
        (None, '"{comma}"'),
        (None, "{number},{score}"),
        (None, "{number}\t{score}"),
        (None, "{score}\tEin Satz, der {number} nennt."),
        (None, "seg-{number} {score}"),
        (",0", "{number},{score}"),
        ("id;COMET", "{number};{comma}"),
        ("source,length,score", '"Yes, {number}",{length},{score}'),
        ("sep=;\r\nScores of the engines\r\nid;after", "{number};{comma}"),
        ("before,after", "0.5,{score}"),
    ],
)
def test_scores_are_read_as_people_save_them(tmp_path, header, row):
    for seed in range(5):
        generator = random.Random(seed)
        scores = [round(generator.uniform(0, generator.choice([1, 100])), 3) for _ in range(generator.randint(3, 30))]
        rows = [
            row.format(score=score, comma=str(score).replace(".", ","), number=at, length=generator.randrange(50))
            for at, score in enumerate(scores, seed % 2)
        ]
        encoding = generator.choice(["utf-8", "utf-8-sig", "utf-16"])
        assert read(tmp_path, [header, *rows] if header else rows, encoding=encoding) == scores


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([f"before.txt\tSegment {at}\tscore: 0.5" for at in range(3)], "scores before.txt, not after.txt.*swapped"),
        (["before", "0.5", "0.6"], "swapped"),
        (["0.5,0.4", "0.6,0.1", "0.7,0.3"], "2 columns of numbers"),
        (["0.5", "0.6", "nan", "0.4"], "line 3"),
    ],
)
def test_scores_that_may_be_of_something_else_are_refused(tmp_path, lines, message):
    with pytest.raises(DapError, match=message):
        read(tmp_path, lines)


@pytest.mark.parametrize(("values", "metric"), [([0.7, 0.8], "x:0-100"), ([70, 80], "x:0-1")])
def test_scores_on_another_scale_are_refused(values, metric):
    with pytest.raises(DapError, match="off the scale"):
        check_scale(SegmentScores(values), metric, "after.txt")
