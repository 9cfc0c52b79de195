"""Whether a model's vocabulary can write a language. No fine-tuning teaches it a letter that it lacks."""

from langcodes import Language, tag_is_valid

from dap.errors import DapError
from dap.systems.base import Translator
from dap.text.languages import base_language, language_name

# Common letters of each script but Latin, and those that a language adds to Latin and cannot do without.
_OF_SCRIPT = {
    "Arab": "المنير", "Armn": "աերնոի", "Beng": "করনবতম", "Cyrl": "оеаинтжзцчшбпгф", "Deva": "करनसतम",
    "Ethi": "ንትየበመው", "Geor": "აიესრმ", "Grek": "αοιετςηρκυ", "Gujr": "કરનસતમ", "Guru": "ਕਰਨਸਤਮ",
    "Hans": "的是不了在有", "Hant": "的是不了在有", "Hebr": "יוהלמר", "Jpan": "のにはをたが", "Khmr": "នរកបមស",
    "Knda": "ರದತನಕಲ", "Kore": "이다는을의에", "Laoo": "ານກງມດ", "Mlym": "കനതയരമ", "Mymr": "ကတမသပန",
    "Orya": "କରନସତମ", "Sinh": "නවකයරම", "Taml": "கதபமடர", "Telu": "నరలకతమ", "Thai": "านรอกง", "Tibt": "སགདབནང",
}  # fmt: skip
_OF_LANGUAGE = {
    "cs": "čěřžůý", "hr": "čćžđ", "lt": "ąčėįųū", "lv": "āēīūņļ", "pl": "ąćęłśż", "sk": "čľžťý", "tr": "ğıİ",
    "vi": "đươạếệộ",
}  # fmt: skip


def _letters(language: str) -> str:
    script = Language.get(language).maximize().script if tag_is_valid(language) else None
    return _OF_SCRIPT.get(script or "") or _OF_LANGUAGE.get(base_language(language), "")


def check_letters(translator: Translator, model: str, language: str) -> None:
    letters = _letters(language)
    lacking = translator.lacking(letters)
    if len(lacking) > len(letters) / 2:
        raise DapError(
            f"{model} cannot write {language_name(language)}, as its vocabulary lacks letters such as "
            f"{', '.join(lacking[:3])}, and fine-tuning adds none; choose another ⟦model⟧"
        )
