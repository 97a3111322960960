"""Made-up community files with a cut. Player n is seed n, and the Swiss leader is player 1."""

from random import Random

# Each round as its games. A number is a seed; "W3" and "L3" are the winner and the loser of the third game.
TOP_3 = "2-3 | 1-W1"
SINGLE_4 = "1-4 2-3 | W1-W2"
THIRD_PLACE = "1-4 2-3 | L1-L2 W1-W2"
SINGLE_6 = "4-5 3-6 | 1-W1 2-W2 | W3-W4"
OTHER_HALVES = "1-8 2-7 3-6 4-5 | W1-W2 W3-W4 | W5-W6"
LADDER = "3-4 | 2-W1 | 1-W2"
DOUBLE_4 = "1-4 2-3 | W1-W2 L1-L2 | L3-W4 | W3-W5"
DOUBLE_6 = "4-5 3-6 | 1-W1 2-W2 | W3-W4 L4-L1 L3-L2 | W6-W7 | L5-W8 | W5-W9"
DOUBLE_8 = "1-8 4-5 2-7 3-6 | W1-W2 W3-W4 L1-L2 L3-L4 | W5-W6 L6-W7 L5-W8 | W10-W11 | L9-W12 | W9-W13"
DOUBLE_16 = (  # those who fall from the third round do not cross over, as they do in ours
    "1-16 8-9 5-12 4-13 3-14 6-11 7-10 2-15 | W1-W2 W3-W4 W5-W6 W7-W8 L1-L2 L3-L4 L5-L6 L7-L8"
    " | W9-W10 W11-W12 L12-W13 L11-W14 L10-W15 L9-W16 | W17-W18 W19-W20 W21-W22 | L17-W24 L18-W25"
    " | W26-W27 | L23-W28 | W23-W29"
)
SEATS = "player1", "player2"
DOUBLES = DOUBLE_4, DOUBLE_6, DOUBLE_8, DOUBLE_16


def game(winner, loser, table, as_corp=True):
    roles = ("corp", "runner") if as_corp else ("runner", "corp")
    seats = [
        {"id": p, "role": role, "winner": p == winner} for p, role in zip((winner, loser), roles, strict=True)
    ]
    seats.sort(key=lambda seat: seat["id"])
    return {"table": table, "player1": seats[0], "player2": seats[1], "eliminationGame": True}


def file_with_cut(shape, seed=None, second_final=True):
    """Without a seed, the worse seed wins every game."""
    rng, known, rounds, out = Random(seed), {}, [], {}
    size = max(int(name) for name in shape.replace("|", " ").replace("-", " ").split() if name.isdigit())

    def play(a, b):
        number = len(known) // 2 + 1
        loser, winner = sorted((a, b)) if seed is None else rng.sample((a, b), 2)
        known[f"W{number}"], known[f"L{number}"] = winner, loser
        out[loser], out[winner] = (len(rounds), number * (shape == THIRD_PLACE), 0), (len(rounds), number, 1)
        return game(winner, loser, number, as_corp=bool(number % 2))

    for listed in shape.split("|"):
        pairs = [[known.get(name) or int(name) for name in text.split("-")] for text in listed.split()]
        rounds.append([play(*pair) for pair in pairs])
    if shape in DOUBLES and second_final and known[f"W{len(known) // 2}"] == pairs[0][1]:
        rounds.append([play(*pairs[0])])
    order = sorted(out, key=lambda player: (out[player], -player), reverse=True)
    players = range(1, size + 3)
    byes = [{"player1": {"id": n, "combinedScore": 40 - n}, "player2": {"id": None}} for n in players]
    return {
        "name": "Regional",
        "cutToTop": size,
        "players": [{"id": n, "name": f"P{n}", "rank": n} for n in players],
        "eliminationPlayers": [{"id": p, "rank": rank, "seed": p} for rank, p in enumerate(order, start=1)],
        "rounds": [byes, *rounds],
    }


def unfinished(document, rounds):
    """After that many rounds of the cut, with a blank for each place that is not decided."""
    later = {
        game[seat]["id"] for games in document["rounds"][rounds + 1 :] for game in games for seat in SEATS
    }
    blank = {"id": None, "name": None, "seed": None}
    listed = [row | blank if row["id"] in later else row for row in document["eliminationPlayers"]]
    return document | {"rounds": document["rounds"][: rounds + 1], "eliminationPlayers": listed}
