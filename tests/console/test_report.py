"""The report, in a real browser."""

from collections import Counter

import pytest

from harness import NORMALISED_VOTE, message, riddle, rule_file, word_rule
from rig.common import wait_for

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


def test_normalised_vote_is_scaled_and_says_so(report):
    page = report(NORMALISED_VOTE.replace("buy", "prize"))
    assert page.texts("#confusion td") == ["7", "1", "2", "4"]
    assert any("square root of 4/n" in note for note in page.texts(".note"))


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
    words = {'body.shown has "crypto"', 'body.shown has "wallet"'}
    assert words & set(page.texts("#changes td"))


def many_votes(weight_of=lambda number: 1 + number / 8):
    rules = [
        word_rule(f"r{number}", "prize", "spam" if number < 9 else "ham", f", weight: {weight}")
        for number in range(29)
        for weight in [weight_of(number) if number < 9 else 0.25]
    ]
    return rule_file(*rules, heading="mode: vote\ndefault: ham\nbias: {ham: 9.5}\n")


def test_reasons_add_up_to_the_verdict_and_to_the_charts_score(report, folder):
    page = report(many_votes())
    page.unfold()
    [details] = [one for one in page.all("#misfiled details") if "spam 0" in one.text]
    sums, totals = Counter(), {}
    for row in details.find_elements("css selector", "tr"):
        votes, _, label = row.text.split()[:3]
        if "In all" in row.text:
            totals[label] = float(votes)
        else:
            sums[label] += float(votes)
    assert sums == totals == {"ham": 14.5, "spam": 13.5}
    assert "Score -1: spam's lead in votes" in details.text
    assert "spam's lead in votes" in page.texts("#histogram")[0]
    explained = riddle("explain", "-r", folder / "r.yaml", folder / "spam/0").stdout
    assert "ham 14.5 (bias 9.5), spam 13.5" in explained and "vote 2.5 for ham" in explained


def test_lists_score_is_named_and_a_rule_that_matches_nothing_is_blank_and_last(report):
    page = report(rule_file(RULES[2], word_rule("wrong", "hello", "ham", ", accuracy: 0.9")))
    page.unfold()
    assert any("Score -0.90: the deciding rule's accuracy" in one for one in page.texts(".score"))
    assert "(unused, covers 0%)" in page.texts("#drawing pre")[0]
    for _ in range(2):
        page.all("#rules th button")[-1].click()
        cells = page.all("#rules td:last-child")
        assert [cell.get_attribute("textContent") for cell in cells] == ["0.00%", ""]


def test_changes_name_a_new_file_and_the_largest_first_with_their_conditions(report, write):
    earlier = write("old.yaml", many_votes(lambda number: [1, 9, 1, 1, 5, 1, 1, 1, 1][number]))
    page = report(rule_file(RULES[1]), "-r", write("new.yaml", many_votes()), "--since", earlier)
    page.unfold()
    changes = page.texts("#changes")[0]
    assert "r.yaml was added" in changes and "default" not in changes
    rows = page.texts("#changes details:last-of-type tr")
    assert [row.split()[-1] for row in rows[:3]] == ["r1", "r4", "r8"]
    assert rows[0].startswith('body has "prize"')


def leaves_of_a_deep_tree():
    def leaf(depth):
        above = "".join(f"{{not: {{body: {{has: word{i}}}}}}}, " for i in range(depth))
        return f"{{id: leaf{depth}, when: [{above}{{body: {{has: word{depth}}}}}], then: spam}}"

    return rule_file(*map(leaf, range(42)), heading="default: ham\n")


def test_long_rules_lead_with_their_last_condition_and_the_tree_comes_first(report):
    page = report(leaves_of_a_deep_tree())
    assert page.texts("#rules .condition")[-1] == 'body has "word41"\nand 41 more'
    assert page.texts("#drawing pre") and not page.texts(".steps")
    assert page.all("#drawing")[0].size["height"] < 1000


FIND_BROKEN_WORDS = r"""
    document.querySelectorAll("details").forEach((one) => (one.open = true));
    const broken = [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const word of walker.currentNode.data.matchAll(/(?<= |^)\w{2,12}(?= |$)/g)) {
        const range = document.createRange();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
      }
    }
    return [document.documentElement.scrollWidth, broken];
"""


@pytest.mark.parametrize("rules", [many_votes(), leaves_of_a_deep_tree()], ids=["vote", "list"])
def test_page_can_be_read_on_a_phone(report, browser, rules):
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        report(rules)
        page_width, broken_words = browser.execute_script(FIND_BROKEN_WORDS)
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert page_width <= 390 and broken_words == []


def test_sorting_goes_to_the_top(report, browser):
    page = report(many_votes())
    box = page.all("#all-rules .scroll")[0]
    browser.execute_script("arguments[0].scrollTop = 300", box)
    assert box.get_property("scrollTop") == 300
    page.all("#rules th button")[1].click()
    assert box.get_property("scrollTop") == 0


def test_going_back_keeps_the_search(report, browser, write):
    page = report(many_votes())
    page.all("#search")[0].send_keys("r28")
    browser.get(write("other.html", "elsewhere").as_uri())
    browser.back()
    wait_for(lambda: page.texts("#shown") == ["1 of 29"], "the search")


def test_thresholds_and_the_points_of_a_mistake_are_shown(report):
    page = report(VOTE + "  - {id: nudge, when: {body: {has: hello}}, points: 1.5}\n")
    rows = page.texts("#thresholds tr")
    assert "5 12.50% (1) 66.67% (4) spam" in rows
    assert "20 0.00% (0) 0.00% (0)" in rows
    assert any("+1.5 points" in row for row in page.texts("#rules tbody tr"))
    page.unfold()
    assert any("its 1.5 points" in text and "(rule nudge)" in text for text in page.texts(".score"))
