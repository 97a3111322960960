"""What the shop nights share: players with phones, and a scorecard kept apart from the product."""

from collections import Counter, defaultdict
from fractions import Fraction
from statistics import mean

from django.utils import translation
from playwright.sync_api import expect

from tests.journeys.taps import Taps

PLAYERS = ["あらいぐま", "うさぎ", "カワウソ", "きつね", "たぬき", "白熊", "Badger", "Heron", "Lynx"]
POINTS = {"A": (3, 1), "B": (1, 3), "D": (0, 0)}  # §3.2.0


def words(text, language="ja"):
    with translation.override(language):
        return translation.gettext(text)


def press(target):
    """One tap, once the page takes taps again."""
    expect(target).to_be_visible()
    target.page.wait_for_load_state()
    expect(target.page.locator(".settling")).to_have_count(0)
    target.click()


def arrive(phone, venue, name):
    """Scans the venue's code and enters. Gives the counter of that phone's taps."""
    taps = Taps(phone)
    phone.goto(venue)
    expect(phone.locator("#names")).to_have_count(0)
    phone.fill("[name=name]", name)
    for consent in ("rules", "name"):
        phone.check(f"[name=agrees_to_{consent}]")
    phone.locator("#entry-form button").click()
    expect(phone.locator("#own-record")).to_contain_text(name)
    return taps


def next_round(clerk, number):
    press(clerk.locator("#main-step"))
    expect(clerk.locator(".chips [aria-current]")).to_have_text(str(number))
    clerk.wait_for_load_state()


def seating(clerk):
    """The names on the console by table, with a bye under None."""
    return {
        int(row.get_attribute("data-table") or 0) or None: row.locator(".seat-name").all_inner_texts()
        for row in clerk.locator("#tables > li").all()
    }


def report(phones, number, names, key):
    """The left player reports, and the right one confirms."""
    for name, opponent in (names, names[::-1]):
        expect(phones[name].page.locator(".now-table")).to_have_text(str(number))
        expect(phones[name].page.locator(".now-opponent")).to_contain_text(opponent)
    left, right = (phones[name] for name in names)
    outcome = {"A": "win", "B": "loss", "D": "draw"}[key]
    with left.within("report a result"):
        press(left.page.locator(".player-card summary.button-main"))
        press(left.page.locator(f".report-choices [value^={outcome}]"))
    with right.within("confirm a result"):
        press(right.page.locator("#confirm"))
    expect(left.page.locator("#own-result")).to_be_visible()


class Scorecard:
    """What happened at the tables, ranked by the floor rules' appendix with none of the product's code."""

    def __init__(self):
        self.points, self.byes, self.opponents = Counter(), Counter(), defaultdict(list)

    def note(self, tables, keys):
        for number, names in tables.items():
            self.points.update(dict(zip(names, POINTS[keys[number - 1]] if number else [3], strict=True)))
            if number:
                self.opponents[names[0]].append(names[1])
                self.opponents[names[1]].append(names[0])
            else:
                self.byes.update(names)

    def ranks(self):
        def over_opponents(figure):
            return {name: mean(figure[other] for other in met) for name, met in self.opponents.items()}

        win_rates = {
            name: max(Fraction(self.points[name] - 3 * self.byes[name], 3 * len(met)), Fraction(33, 100))
            for name, met in self.opponents.items()
        }
        omwp = over_opponents(win_rates)
        oomwp = over_opponents(omwp)
        figures = {name: (points, omwp[name], oomwp[name]) for name, points in self.points.items()}
        return {name: 1 + sum(other > own for other in figures.values()) for name, own in figures.items()}

    def check(self, page):
        """The page's standings are these, and nobody has had an opponent or a bye twice."""
        rows = page.locator("#standings tbody tr")
        expect(rows).to_have_count(len(self.points))
        shown = [row.locator(".rank, .name, strong").all_inner_texts() for row in rows.all()]
        assert {name: int(points) for _, name, points in shown} == dict(self.points)
        assert {name: int(rank) for rank, name, _ in shown} == self.ranks()
        assert all(len(set(met)) == len(met) for met in self.opponents.values())
        assert set(self.byes.values()) == {1}

    def check_phones(self, phones):
        for name, phone in phones.items():
            rank = words("Rank %(place)s") % {"place": self.ranks()[name]}
            expect(phone.page.locator("#final-rank")).to_have_text(rank)
