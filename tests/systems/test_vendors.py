import pytest

from dap.errors import DapError
from dap.observations.rows import WAYS
from dap.systems.vendors import product_named, products
from dap.text.languages import Pair


@pytest.mark.parametrize(
    ("engine", "name"),
    [
        ("Azure Custom Translator", "azure-custom-translator"),
        ("our Microsoft custom_translator (legal)", "azure-custom-translator"),
        ("Azure adaptive custom translation", "azure-adaptive-translation"),
        ("Google AutoML", "google-custom-model"),
        ("Google's Adaptive MT", "google-adaptive-translation"),
        ("AWS", "amazon-translate"),
        ("DeepL Pro", "deepl"),
    ],
)
def test_a_product_is_known_as_people_write_it(engine, name):
    assert product_named(engine).name == name


def test_every_product_is_known_by_its_name_and_title_and_adapts_in_a_way_that_is_forecast():
    for product in products():
        assert product_named(product.name) is product
        assert product_named(product.title) is product
        assert set(product.ways) <= set(WAYS)


@pytest.mark.parametrize("engine", ["acme", "azure-gpt-4o", "google/gemma-3", "amazon nova", "translator", "?"])
def test_any_other_name_is_an_unknown_engine(engine):
    assert product_named(engine) is None


@pytest.mark.parametrize(("engine", "vendor"), [("Microsoft Translator", "azure"), ("Google Translate", "google")])
def test_a_vendor_with_several_products_gets_the_choices(engine, vendor):
    with pytest.raises(DapError, match=f"{vendor}-adaptive-translation.*{vendor}-custom") as refusal:
        product_named(engine)
    assert refusal.value.settings == ["engine"]


@pytest.mark.parametrize(
    ("engine", "source", "target"),
    [
        ("azure adaptive", "a" * 250, "ü" * 250),
        ("google adaptive", "a" * 12, "ü" * 500),
        ("aws", "a" * 1000, "ü" * 500),
    ],
)
def test_a_pair_fits_up_to_the_limit_in_the_vendors_own_unit(engine, source, target):
    product = product_named(engine)
    assert product.fits(source, target)
    assert not product.fits(source + "a", target)
    assert not product.fits(source, target + "a")


@pytest.mark.parametrize(
    ("pair", "codes"),
    [
        ("en_US-de_AT", ("en", "de")),
        ("zh_CN-zh_Hant", ("zh", "zh-TW")),
        ("pt_BR-pt_PT", ("pt", "pt-PT")),
        ("nb-fr_CA", ("no", "fr-CA")),
        ("fil-es_ES", ("tl", "es")),
    ],
)
def test_amazon_has_its_own_language_codes(pair, codes):
    assert product_named("amazon").codes(Pair.parse(pair)) == codes


def test_a_language_or_a_way_that_a_product_lacks_is_refused():
    with pytest.raises(DapError, match="does not translate Basque"):
        product_named("amazon").codes(Pair("en", "eu"))
    with pytest.raises(DapError, match="does not learn"):
        product_named("DeepL").check_way("matches")
    with pytest.raises(DapError, match="give --adapt finetune"):
        product_named("azure custom").check_way("matches")
