"""The report, in a real browser."""

import pytest

from harness import message, riddle, rule_file, word_rule

# One browser serves them all.
pytestmark = pytest.mark.xdist_group("browser")

MARKUP = "</script><img src=x onerror=alert(1)><b id=injected>\"'&lt;"
RULES = [
    word_rule("prize", "prize", more=", weight: 10"),
    word_rule("agenda", "agenda", "ham", ", weight: 9"),
    word_rule("unused", "nowhere", more=", weight: 2"),
]
VOTE = rule_file(*RULES, heading="mode: vote\ndefault: ham\n")


class Page:
    def __init__(self, browser, path):
        self.browser = browser
        browser.get(path.as_uri())
        assert browser.get_log("browser") == []

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector) if element.is_displayed()]

    def unfold(self):
        for summary in self.all("summary"):
            summary.click()


@pytest.fixture
def report(browser, folder, write):
    for label, bodies in {
        "ham": ["agenda"] * 7 + ["the first prize goes to"],
        "spam": ["prize"] * 4 + ["hello", "agenda"],
    }.items():
        for number, body in enumerate(bodies):
            write(f"{label}/{number}", message(body, f"{label} {number}"))

    def make(rules, *more):
        labels = ["--ham", folder / "ham", "--spam", folder / "spam"]
        riddle("report", "-r", write("r.yaml", rules), *labels, "-o", folder / "r.html", *more)
        return Page(browser, folder / "r.html")

    return make


def test_figures_and_charts_show_the_verdicts(report):
    page = report(VOTE)
    assert page.texts("#confusion td") == ["7", "1", "2", "4"]
    assert page.texts(".card b")[:3] == ["12.50%", "33.33%", "21.43%"]

    cut = float(page.all("#histogram line.cut")[0].get_attribute("x1"))
    sides = {}
    for bar in page.all("#histogram rect"):
        key = bar.get_attribute("class"), float(bar.get_attribute("x")) > cut
        sides[key] = sides.get(key, 0) + int(bar.get_attribute("textContent"))
    assert sides == {("ham", False): 7, ("ham", True): 1, ("spam", False): 2, ("spam", True): 4}

    dot = [float(page.all("#roc circle")[0].get_attribute(name)) for name in ("cx", "cy")]
    points = page.all("#roc polyline")[0].get_attribute("points").split()
    assert "%.0f,%.0f" % tuple(dot) in points
    low, high = (float(point.split(",")[1]) for point in (points[0], points[-1]))
    assert (low - dot[1]) / (low - high) == pytest.approx(4 / 6, abs=0.01)


def test_rules_can_be_sorted_and_searched(report):
    page = report(VOTE)
    ids = "#rules td:nth-child(2)"
    headings = {heading.text: heading for heading in page.all("#rules th button")}
    for heading, order in [
        ("Covered", "agenda prize unused"),
        ("Covered", "unused prize agenda"),
        ("Vote", "prize agenda unused"),
        ("Rule", "agenda prize unused"),
    ]:
        headings[heading].click()
        assert page.texts(ids) == order.split()
    page.all("#search")[0].send_keys("Spam NOWH")
    assert (page.texts(ids), page.texts("#shown")) == (["unused"], ["1 of 3"])


def test_misfiled_mail_is_explained_with_lost_ham_first(report):
    page = report(VOTE)
    page.unfold()
    assert page.texts("#misfiled summary")[0] == "ham called spam ham 7 jo@sender.example"
    assert page.texts("#misfiled mark") == ["prize", "agenda"]
    assert "No rule triggers" in page.texts("#misfiled details")[-1]


def test_list_is_drawn_with_its_tree_and_its_changes(report, write):
    earlier = write("old.yaml", rule_file(RULES[1], word_rule("gone", "gone")))
    page = report(rule_file(*RULES, heading="default: ham\n"), "--since", earlier)
    page.unfold()
    assert page.texts(".steps .box")[:2] == ['body has "prize"', "spam"]
    assert '└─ no: body has "agenda"?' in page.texts("#drawing pre")[0]
    assert page.texts("#changes summary") == ["2 rules added", "1 rule removed"]


def test_text_from_mail_and_rules_stays_text(report, write):
    write("ham/<i id=injected>", message(f"prize {MARKUP} \u202e\x1b", MARKUP).encode() + b"\xff")
    quoted = MARKUP.replace("'", "''")
    rule = f"{{id: odd, when: {{body: {{contains: '{quoted}'}}}}, then: spam}}"
    page = report(rule_file(rule, *RULES))
    page.unfold()
    assert page.all("img, #injected, [src], [href]") == [] and len(page.all("script")) == 1
    assert MARKUP in page.texts("#misfiled bdi") and MARKUP in page.texts("#misfiled mark")
    assert "<i id=injected>" in page.texts("#misfiled")[0]


def test_retraining_writes_a_report_and_report_knows_the_last_generation(browser, host):
    host.retrain()
    host.add("spam", 10, "crypto wallet")
    host.retrain()
    page = Page(browser, host.state / "report.html")
    assert page.texts("h1") == ["riddle: generation 2"]
    assert sum(map(int, page.texts("#confusion td"))) == 42
    host.run("report", "--out", host.folder / "r.html")
    page = Page(browser, host.folder / "r.html")
    page.unfold()
    assert page.texts("#changes h2") == ["Changes since generation 1"]
    # The two words always come together, and so count once.
    assert {'body has "crypto"', 'body has "wallet"'} & set(page.texts("#changes td"))
