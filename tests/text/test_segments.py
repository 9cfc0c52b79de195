import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.text.segments import count_characters, count_words, normalise
from dap.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("segment", "words"),
    [
        ("Add 5 % - or 50%off - for $3", 9),
        ("Hello, {name}!", 1),
        ("{{ user.name }} sent %1$s to %@ (%(count)d, %.2f%%)", 2),
        ("Total: {0:N2} ${sum} %{count} $USER$ %name% %#@files@ {when, date, short}", 1),
        ("{count, plural, offset:1 =0 {No jars} one {# jar} other {{name} has # jars}}.", 5),
        ("{who, select, her {{n, plural, one {Jar} other {Jars}}} other {Nothing}} left", 4),
        ('<a href="/x" class="big red">Un<b>do</b></a> it<br/>now <0>please</0>', 4),
        ("{0,choice,0#no jars|1#one jar|1<{0,number} jars}", 5),
        ("You owe %<sum>.2f", 2),
        ("Press <Enter> if a < b and {see the chart}", 10),
        ("请关门，谢谢。", 5),
        ("USB端口有2个", 6),
        ("ドアを閉めて。", 6),
        ("你好{name}", 2),
        ("문을 닫아 주세요", 3),
        ("회사(會社)는 門을 닫았다.", 3),
        ("農業用水는 市廳이 管理한다", 3),
        ("他叫민수。", 3),
        ("歌手민수来了", 5),
        ("กรุณาปิดประตู", 3),
        ("เปิด Wi-Fi", 2),
    ],
)
def test_words(segment, words):
    assert count_words(segment) == words


def test_placeholders_are_not_billed_as_characters():
    assert count_characters("Hi {name}, bye") == 6


@given(st.lists(st.sampled_from(["jar", "naïve", "5", "{0}", "%s", "{{n}}", "<br/>", "门"])))
def test_each_piece_counts_on_its_own(pieces):
    assert count_words(" ".join(pieces)) == sum(piece in ("jar", "naïve", "5", "门") for piece in pieces)


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Moss paid $3.50, e.g. for Fig. 3.", "Is photo.JPG there?", "Yes."]),
        ("en", ["It weighs approx. 3 kg.", "It failed.", "5 tanks leaked."]),
        ("en", ["1. Open the lid.", "Wait."]),
        ("de_at", ["Am 3. Oktober kommt z. B. der Kran.", "Er bleibt ca. 5 Tage."]),
        ("de", ["Das 2. Rohr liegt im neuen 4. Schacht.", "Vom 1. bis 3. Tag gilt Seite 3.", "Lesen hilft."]),
        ("de", ["Wählen Sie die 112.", "Danach stellen Sie es auf 5.", "Schäden 2. Grades heilen."]),
        ("deu", ["Nimm Öl bzw. Fett für den 2. Gang.", "Gut."]),
        ("da", ["Læs om den 2. Verdenskrig.", "Se side 4.", "Det er alt."]),
        ("hu", ["Ez a 2. Fejezet vége.", "Jó."]),
        ("cs", ["Hraje ve 2. Bundeslize.", "Ano."]),
        ("tr", ["Sonra II. Dünya Savaşı bitti.", "Tamam."]),
        ("en", ["Turn it to 2.", "Gears hold."]),
        ("en", ["It leaks.[1][2]", "It drips.¹²", "It rusts.3,4", "He said “no.”†", "It is old.[citation needed]"]),
        ("en", ["See Vol.2 Maps and v1.2 Beta.(3)", "It works.[a]", "Yes."]),
        ("zh", ["请关门。[1]", "谢谢！"]),
        ("ja", ["「閉めて。」と言った。", "次です。"]),
        ("ja", ["“はい。”と答えた。", "ア. 開ける。"]),
        ("ko", ['농부는 "비가 옵니까?"라고 물었다.', "“온다.” 하고 답했다.", "“가자!”", "그가 외쳤다.", "네."]),
        ("ko", ["「좋아요.」라며 웃었다.", '그는 "닫아라."고 했다.', "하고 싶은 일이다.", "좋다! 라고 썼다."]),
        ("ko", ["공사는 2031. 3. 5.부터 2031. 12. 1. 까지 한다.", "가. 문을 닫는다.", "나. 불을 끈다."]),
        ("en", ["공사는 2031. 3. 5.에 끝난다.", "좋다."]),
        ("ar", ["وصل د. سمير اليوم.", "شكره أ.د. كريم.", "انظر ص. 5 من الدليل.", "ب. افتح الباب.", "هذا عَمَل.", "نعم."]),
        ("fa", ["آقای م. احمدی آمد.", "خوب است."]),
        ("he", ["הגיע ד. כהן היום.", "זה טוב."]),
        ("hi", ["डॉ. शर्मा आए।", "वह ठीक है।"]),
        ("el", ["α. Άνοιξε την πόρτα.", "Ναι."]),
    ],
)
def test_sentences(language, sentences):
    assert split_sentences(("" if language in ("zh", "ja") else " ").join(sentences), language) == sentences


@given(st.text('Ab1 .?!"(。门é', max_size=40).map(normalise))
def test_splitting_loses_nothing(paragraph):
    assert "".join(split_sentences(paragraph, "en")).replace(" ", "") == paragraph.replace(" ", "")
