"""One hand in each format, worked out on paper, and a way to write more.

Ann is all in for 20 and has the best hand. The main pot is 61 with Dee's blind, less a rake of 3.
Bob wins the side pot of 60.
"""

import json

STARS = """\
PokerStars Hand #1001: Hold'em No Limit ($1/$2 USD) - 2026/03/01 20:00:00 ET
Table 'Lyra' 6-max Seat #3 is the button
Seat 1: Ann ($20 in chips)
Seat 3: Bob ($200 in chips)
Seat 4: Dee ($100 in chips)
Seat 6: Cy ($50 in chips)
Dee: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Dealt to Bob [Ks Kd]
Ann: raises $18 to $20 and is all-in
Bob: calls $20
Dee: folds
Cy: calls $18
*** FLOP *** [2c 7d 9h]
Cy: checks
Bob: bets $40
Cy: calls $30 and is all-in
Uncalled bet ($10) returned to Bob
*** TURN *** [2c 7d 9h] [3s]
*** RIVER *** [2c 7d 9h 3s] [Jc]
*** SHOW DOWN ***
Cy: shows [Qs Qd] (a pair of Queens)
Bob: shows [Ks Kd] (a pair of Kings)
Bob collected $60 from side pot
Ann: shows [As Ad] (a pair of Aces)
Ann collected $58 from main pot
*** SUMMARY ***
Total pot $121 Main pot $58. Side pot $60. | Rake $3
Board [2c 7d 9h 3s Jc]
Seat 1: Ann showed [As Ad] and won ($58) with a pair of Aces
Seat 3: Bob (button) showed [Ks Kd] and won ($60) with a pair of Kings
Seat 4: Dee (small blind) folded before Flop
Seat 6: Cy (big blind) showed [Qs Qd] and lost with a pair of Queens
"""

PHH = """\
variant = 'NT'
antes = [0, 0, 0, 0]
blinds_or_straddles = [1, 2, 0, 0]
min_bet = 2
starting_stacks = [100, 50, 20, 200]
actions = ['d dh p1 ????', 'd dh p2 QsQd', 'd dh p3 AsAd', 'd dh p4 KsKd', 'p3 cbr 20', 'p4 cc', 'p1 f', 'p2 cc', \
'd db 2c7d9h', 'p2 cc', 'p4 cbr 40', 'p2 cc', 'p2 sm QsQd', 'p4 sm -', 'p3 sm AsAd', 'd db 3s', 'd db Jc']
players = ['Dee', 'Cy', 'Ann', 'Bob']
currency = 'USD'
hand = 1001
finishing_stacks = [99, 0, 58, 210]
"""


def _round(street, cards, *actions):
    keys = ("player_id", "action", "amount", "cards")
    return {
        "street": street,
        "cards": cards.split(),
        "actions": [dict(zip(keys, each, strict=False)) for each in actions],
    }


def ohh(**more):
    players = [(1, "Ann", 20), (3, "Bob", 200), (4, "Dee", 100), (6, "Cy", 50)]
    opening = [(4, "Post SB", 1), (6, "Post BB", 2), (3, "Dealt Cards", 0, ["Ks", "Kd"]), (1, "Raise", 20)]
    shows = [(who, "Shows Cards", 0, cards.split()) for who, cards in ((6, "Qs Qd"), (3, "Ks Kd"), (1, "As Ad"))]
    hand = {
        "spec_version": "1.4.6",
        "site_name": "Example",
        "game_number": "1001",
        "start_date_utc": "2026-03-02T01:00:00Z",
        "table_name": "Lyra",
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "NL", "bet_cap": 0},
        "currency": "USD",
        "dealer_seat": 3,
        "small_blind_amount": 1.0,
        "big_blind_amount": 2.0,
        "players": [{"id": seat, "seat": seat, "name": name, "starting_stack": stack} for seat, name, stack in players],
        "rounds": [
            _round("Preflop", "", *opening, (3, "Call", 20), (4, "Fold"), (6, "Call", 18)),
            _round("Flop", "2c 7d 9h", (6, "Check"), (3, "Bet", 40), (6, "Call", 30)),
            _round("Turn", "3s"),
            _round("River", "Jc"),
            _round("Showdown", "", *shows),
        ],
        "pots": [
            {"number": 0, "amount": 61, "rake": 3, "player_wins": [{"player_id": 1, "win_amount": 58}]},
            {"number": 1, "amount": 60, "rake": 0, "player_wins": [{"player_id": 3, "win_amount": 60}]},
        ],
    }
    return json.dumps({"ohh": hand | more}) + "\n"


OHH = ohh()
FORMATS = {"stars": STARS, "phh": f"[1]\n{PHH}", "ohh": OHH}


def stars(game, stacks, play, totals, number=1, table="Lyra", time="2026/03/01 20:00:00 ET", site="PokerStars"):
    """`stacks` is by name, from the button's left. Semicolons divide the lines of `play`."""
    button = "" if "Stud" in game or "Razz" in game else f" Seat #{len(stacks)} is the button"
    seats = [f"Seat {seat}: {name} ({stack} in chips)" for seat, (name, stack) in enumerate(stacks.items(), 1)]
    lines = [line.strip() for line in play.replace("\n", ";").split(";") if line.strip()]
    heading = [f"{site} Hand #{number}: {game} - {time}", f"Table '{table}' 9-max{button}"]
    return "\n".join([*heading, *seats, *lines, "*** SUMMARY ***", f"Total pot {totals}", ""])


def raked(number, pot, rake, flop=True, **more):
    """Heads-up, for an even `pot` of 8 or more dollars. `rake` is in cents."""
    half, won = pot // 2, f"${(100 * pot - rake) / 100:.2f}"
    ending = (
        "B: calls ${call}; *** FLOP *** [2c 7d 9h]; B: checks; A: bets $2; B: folds; Uncalled bet ($2) returned to A"
    )
    if not flop:
        ending = "B: raises ${half} to ${pot}; A: folds; Uncalled bet (${half}) returned to B"
    play = "A: posts small blind $1; B: posts big blind $2; *** HOLE CARDS ***; A: raises ${call} to ${half};" + ending
    play = play.format(call=half - 2, half=half, pot=pot) + f"; {'A' if flop else 'B'} collected {won} from pot"
    totals = f"${pot} | Rake ${rake / 100:.2f}"
    return stars("Hold'em No Limit ($1/$2 USD)", {"B": "$500", "A": "$500"}, play, totals, number, **more)


def phh(stacks, actions, variant="NT", **fields):
    """Blinds of 1 and 2 unless given. Commas divide the `actions`."""
    nothing = [0] * len(stacks)
    usual = {"antes": nothing, "blinds_or_straddles": [1, 2, *nothing[2:]], "min_bet": 2, "small_bet": 2, "big_bet": 4}
    given = {"variant": variant, "starting_stacks": stacks, "actions": [each.strip() for each in actions.split(",")]}
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in (usual | given | fields).items())
