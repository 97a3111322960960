from dataclasses import replace

import pytest

from apps.rules.checker import check_draw
from apps.rules.formats.drawn_knockouts import who_advances
from apps.rules.play import Decider, Section, Slot
from tests.rules.stages import Stage


@pytest.mark.rule("3.2.2")
class TestSingleElimination:
    def test_top_seeds_are_kept_apart_and_get_the_byes(self):
        stage = Stage("single_bracket", "ABCDEF")
        assert (stage.meetings(), [bye.player for bye in stage.draw().byes]) == (["DE", "CF"], ["A", "B"])
        assert stage.round().meetings() == ["AD", "BC"]

    def test_those_who_leave_at_the_same_step_share_a_place_in_seed_order(self):
        assert Stage("single_bracket", "ABCDEFGH").round("H").finish().places == "1B 2D 3C 3H 5A 5E 5F 5G"

    def test_the_third_place_match_is_played_beside_the_final(self):
        stage = Stage("single_bracket", "ABCD", places_played=4).round()
        assert stage.meetings() == ["AB", "DC"]
        assert stage.round("D").places == "1A 2B 3D 4C"

    def test_by_hand_a_seed_is_a_line_and_an_unused_line_is_a_bye(self):
        stage = Stage("single_bracket", "ABC", by_hand=True)
        stage.play = replace(stage.play, seeds={"A": 1, "B": 3, "C": 4})
        assert (stage.meetings(), stage.draw().byes[0].player) == (["BC"], "A")

    def test_the_checker_holds_a_fixed_bracket_to_its_seeds(self):
        stage = Stage("single_bracket", "ABCD")
        draw = stage.draw()
        wrong = replace(draw, tables=(draw.tables[0]._replace(b="B"), draw.tables[1]._replace(a="D")))
        assert not check_draw("single_bracket", stage.play, wrong).passed

    def test_a_new_draw_each_round_depends_on_the_lot(self):
        stage = Stage("single_redrawn", "ABCDEFGH").round()
        assert len({frozenset(frozenset(t[1:3]) for t in stage.draw(seed).tables) for seed in range(30)}) == 3

    def test_after_a_double_loss_the_next_opponent_goes_through(self):
        stage = Stage("single_bracket", "ABCD").round(both_lose="A")
        assert (stage.is_over, stage.places) == (True, "1B 2A 2C 2D")

    def test_a_drop_between_rounds_gives_a_walkover_that_a_later_drop_cannot_rewrite(self):
        stage = Stage("single_bracket", "ABCDEFGH").round().drop("A")
        assert (stage.meetings(), stage.draw().byes[0].player) == (["BC"], "D")
        assert stage.round().round("D").drop("D").places.startswith("1D 2B 3A 3C")


@pytest.mark.rule("3.2.2")
class TestDecider:
    SEEDS = {"A": 3, "B": 2}
    SEMIFINAL, FINAL = Slot(Section.MAIN, 4), Slot(Section.MAIN, 2)

    def test_the_lot_is_even_and_the_same_each_time_it_is_asked(self):
        drawn = [who_advances(self.SEMIFINAL, self.SEEDS, Decider.LOT, seed) for seed in range(200)]
        assert 75 < drawn.count("A") < 125
        assert drawn == [who_advances(self.SEMIFINAL, self.SEEDS, Decider.LOT, seed) for seed in range(200)]

    def test_the_higher_seed(self):
        assert who_advances(self.FINAL, self.SEEDS, Decider.HIGHER_SEED, 1) == "B"

    def test_both_out_never_settles_a_final(self):
        assert who_advances(self.SEMIFINAL, self.SEEDS, Decider.BOTH_OUT, 1) is None
        assert who_advances(self.FINAL, self.SEEDS, Decider.BOTH_OUT, 1) in self.SEEDS

    def test_the_chosen_player_goes_on(self):
        assert Stage("single_bracket", "ABCD").round(drawn="A", advances="D").meetings() == ["DB"]


@pytest.mark.rule("3.2.3")
class TestDoubleElimination:
    @pytest.mark.parametrize("key", ["double_bracket", "double_elimination"])
    def test_when_the_unbeaten_player_loses_the_final_there_is_one_more_match(self, key):
        """Scenario 13."""
        stage = Stage(key, "ABCD")
        while sum(record.losses < 2 for record in stage.play.records.values()) > 2:
            stage.round()
        challenger = next(p for p, record in stage.play.records.items() if record.losses == 1)
        assert not stage.round(challenger).is_over
        assert sorted(stage.meetings()[0]) == ["A", challenger]
        assert stage.round(challenger).is_over
        assert stage.places.startswith(f"1{challenger} 2A")

    def test_a_bracket_of_eight_has_no_second_final_if_the_unbeaten_player_wins(self):
        stage = Stage("double_bracket", "ABCDEFGH").finish()
        assert (stage.places, len(stage.play.rounds)) == ("1A 2B 3C 4D 5E 5F 7G 7H", 6)

    def test_a_double_loss_on_the_winners_side_costs_each_one_life_and_no_more(self):
        stage = Stage("double_bracket", "ABCD").round(both_lose="A")
        assert stage.meetings() == ["AB", "DC"]
        assert stage.round("BD").meetings() == ["BD"]

    def test_it_can_end_once_one_player_has_won_every_match(self):
        stage = Stage("double_elimination", "ABCDEFGH", ends_at_one_unbeaten=True).finish()
        assert (len(stage.play.rounds), stage.places[:2]) == (3, "1A")

    @pytest.mark.parametrize("draw_is_loss", [False, True])
    def test_a_draw_is_a_loss_only_where_the_regulation_says(self, draw_is_loss):
        stage = Stage("double_elimination", "AB", draw_is_loss=draw_is_loss).round().round(drawn="A")
        assert stage.is_over == draw_is_loss
