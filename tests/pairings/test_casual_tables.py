import pytest

from apps.desk.check_in import mark_attendance
from apps.infra.errors import Invalid, Refusal, Stale
from apps.pairings import end_event
from apps.pairings.casual_tables import start_match
from apps.pairings.roster import bring_back
from apps.pairings.scores.staff_entry import clear_result
from apps.pairings.selectors.casual_tables import casual_tables_of
from apps.pairings.selectors.next_step import Step
from apps.pairings.settings.services import change_settings
from apps.players.selectors import players_of
from apps.rules.results import Outcome


def queue(desk):
    return "".join(player.name for player in casual_tables_of(desk.event, desk.progress.round).waiting)


@pytest.fixture
def night(open_event):
    desk = open_event(list("ABCD"), preset="meetup", tables=1, streak_cap=2)
    desk.pair()
    return desk


@pytest.mark.rule("3.1.2")
class TestMeetups:
    def test_the_winner_stays_until_the_cap(self, night):
        seen = []
        for _ in range(3):
            seen.append((night.meetings(), queue(night)))
            night.win()
        assert seen == [(["AB"], "CD"), (["AC"], "DB"), (["DB"], "CA")]

    def test_people_come_and_go_with_no_reason_asked(self, night):
        night.add("E")
        night.drop(night.id_of("B"))
        assert (night.meetings(), queue(night)) == (["AC"], "DE")
        night.run(bring_back, night.id_of("B"))
        assert queue(night) == "DEB"

    def test_a_corrected_result_seats_the_right_player(self, night):
        night.win()
        night.enter(night.tables()[0], Outcome.B)
        assert (night.meetings(), queue(night)) == (["BC"], "DA")

    def test_another_table_opens_at_once(self, night):
        night.run(change_settings, {"tables": 2})
        assert night.meetings() == ["AB", "CD"]

    def test_it_ends_at_any_time_and_can_go_on_again(self, night):
        night.win()
        night.run(end_event.finish_event)
        assert night.meetings() == []
        night.run(end_event.reopen_event)
        assert (night.meetings(), queue(night)) == (["AC"], "DB")

    @pytest.mark.slow("event")
    def test_a_latecomer_takes_the_byes_seat_in_a_round_robin_and_a_second_finds_none(self, open_event):
        desk = open_event(list("ABCDE"), kind="meetup", format="round_robin")
        desk.play(1)
        desk.add("F")
        with pytest.raises(Refusal, match="not enough free seats"):
            desk.add("G")
        desk.play(4)
        rows = {row.player.name: row.wins + row.losses for row in desk.standings().values()}
        assert (desk.progress.step, rows) == (Step.FINISH, dict.fromkeys("ABCDE", 5) | {"F": 4})

    def test_in_free_play_players_choose_and_a_result_is_optional(self, open_event):
        desk = open_event(list("ABC"), format="free_play")
        a, b, c = map(desk.id_of, "ABC")
        desk.pair()
        desk.run(start_match, c, a)
        for first, second, refusal in ((a, b, Stale), (b, b, Invalid)):
            with pytest.raises(refusal):
                desk.run(start_match, first, second)
        desk.run(clear_result, desk.tables()[0].id, 0)
        desk.run(start_match, a, b)
        desk.win()
        assert [(table.table, table.outcome) for table in desk.tables()] == [(1, None), (1, "a")]

    def test_random_pairing_goes_on_without_results_and_avoids_repeats(self, open_event):
        desk = open_event(list("ABCD"), format="random")
        met = []
        for _ in range(3):
            desk.pair()
            met += ["".join(sorted(meeting)) for meeting in desk.meetings()]
        assert sorted(met) == ["AB", "AC", "AD", "BC", "BD", "CD"]
        assert desk.run(end_event.finish_event).changed


@pytest.mark.rule("3.1.3")
@pytest.mark.parametrize("kind", ["workshop", "other"])
def test_a_workshop_has_entry_and_attendance_and_no_pairing(open_event, kind):
    desk = open_event(list("AB"), kind=kind)
    desk.run(mark_attendance, desk.id_of("A"), attended=True)
    assert (desk.progress.step, desk.event.regulation.is_competitive) == (Step.TAKE_ATTENDANCE, False)
    assert [player.attended for player in players_of(desk.event).values()] == [True, False]
    with pytest.raises(Refusal, match="no matches"):
        desk.pair()
    assert desk.run(end_event.finish_event).changed


@pytest.mark.rule("3.1.2")
def test_a_format_that_does_not_suit_the_kind_of_event_says_which_would(open_event):
    with pytest.raises(Invalid, match="Free play / Random pairing"):
        open_event(kind="meetup", format="swiss")


def test_same_as_last_time_copies_the_regulation_but_not_the_date(open_event):
    first = open_event(preset="swiss_top_8", fee="500", cut_minutes=50)
    api = first.api()
    again = api.post("/api/v1/events/", {"name": "Next", "date": "2027-01-15", "preset": "last_time"}).data
    before = api.get(first.endpoint()).data
    assert {key for key in before if before[key] != again[key]} == {"name", "date", "slug"}
