"""General examples, which show a language model the form of a reply and nothing of a domain.

Stored curves depend on these sentences and their order, so they must not change. More may be added at the end.
"""

from dap.text.languages import Pair, is_near_miss, nearest

_SENTENCES = {
    "en": (
        "The train leaves at eight tomorrow.",
        "Where is the nearest bakery?",
        "My sister reads a lot of books.",
        "It rained all day yesterday.",
        "The garden is behind the house.",
    ),
    "de": (
        "Der Zug fährt morgen um acht Uhr ab.",
        "Wo ist die nächste Bäckerei?",
        "Meine Schwester liest viele Bücher.",
        "Gestern hat es den ganzen Tag geregnet.",
        "Der Garten liegt hinter dem Haus.",
    ),
    "fr": (
        "Le train part demain à huit heures.",
        "Où est la boulangerie la plus proche ?",
        "Ma sœur lit beaucoup de livres.",
        "Il a plu toute la journée hier.",
        "Le jardin est derrière la maison.",
    ),
    "es": (
        "El tren sale mañana a las ocho.",
        "¿Dónde está la panadería más cercana?",
        "Mi hermana lee muchos libros.",
        "Ayer llovió todo el día.",
        "El jardín está detrás de la casa.",
    ),
    "it": (
        "Il treno parte domani alle otto.",
        "Dov'è la panetteria più vicina?",
        "Mia sorella legge molti libri.",
        "Ieri ha piovuto tutto il giorno.",
        "Il giardino è dietro la casa.",
    ),
    "pt-BR": (
        "O trem parte amanhã às oito.",
        "Onde fica a padaria mais próxima?",
        "Minha irmã lê muitos livros.",
        "Ontem choveu o dia todo.",
        "O jardim fica atrás da casa.",
    ),
    "nl": (
        "De trein vertrekt morgen om acht uur.",
        "Waar is de dichtstbijzijnde bakkerij?",
        "Mijn zus leest veel boeken.",
        "Gisteren heeft het de hele dag geregend.",
        "De tuin ligt achter het huis.",
    ),
    "ru": (
        "Поезд отправляется завтра в восемь.",
        "Где ближайшая пекарня?",
        "Моя сестра читает много книг.",
        "Вчера весь день шёл дождь.",
        "Сад находится за домом.",
    ),
    "zh-Hans": (
        "火车明天八点出发。",
        "最近的面包店在哪里？",
        "我姐姐读很多书。",
        "昨天下了一整天的雨。",
        "花园在房子后面。",
    ),
    "ja": (
        "電車は明日8時に出発します。",
        "一番近いパン屋はどこですか？",
        "姉は本をたくさん読みます。",
        "昨日は一日中雨が降りました。",
        "庭は家の裏にあります。",
    ),
    "ko": (
        "기차는 내일 8시에 출발합니다.",
        "가장 가까운 빵집은 어디에 있나요?",
        "제 여동생은 책을 많이 읽습니다.",
        "어제는 하루 종일 비가 내렸습니다.",
        "정원은 집 뒤에 있습니다.",
    ),
}


def general_examples(pair: Pair) -> list[tuple[str, str]]:
    """None for a language that DaP has no sentences of, or only in another variety than the target's."""
    source, target = nearest(pair.source, _SENTENCES), nearest(pair.target, _SENTENCES)
    if source is None or target is None or source == target or is_near_miss(target, pair.target):
        return []
    return list(zip(_SENTENCES[source], _SENTENCES[target], strict=True))
