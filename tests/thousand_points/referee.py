"""The rules once more, slowly and on the cards' names, to hold recorded deals against."""

from collections import Counter
from itertools import groupby

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
SEATS = (1, 2, 3, 4)


def points(cards, rules):
    return sum({"5": 5, "T": 10, "K": rules["rules"]["king"]}.get(card[0], 0) for card in cards)


def following(seat):
    """The seats after it, in the order of play, ending with itself."""
    return [(seat + step) % 4 + 1 for step in range(4)]


def opposite(seat):
    return following(seat)[1]


def check_matches(deals, rules):
    for _, match in groupby(deals, key=lambda deal: deal.match):
        totals, before = [0] * 4, None
        for number, deal in enumerate(match, 1):
            assert max(totals) < rules["rules"]["match_points"]
            scores = _hubei_scores(deal, before, rules) if rules["form"] == "hubei" else _trump_scores(deal, rules)
            totals = [total + score for total, score in zip(totals, scores, strict=True)]
            assert (deal.number, deal.scores, deal.totals) == (number, scores, totals)
            assert deal.ends_match == (max(totals) >= rules["rules"]["match_points"])
            before = deal
        assert before.ends_match


def _auction(deal, rules):
    own, bids = rules["trump"], rules["trump"]["bids"]
    diamonds = "23456" if own["opener_if_in_kitty"] == "lowest-diamond" else "2"
    holders = [seat for rank in diamonds for seat in SEATS if f"{rank}d" in deal.hands[seat - 1]]
    opener = [*holders, (deal.number - 1) % 4 + 1 if own["first_player_moves"] else 1][0]
    assert deal.first == opener
    bidder, highest, passed, turn = None, 0, set(), opener
    for seat, bid in deal.form.calls:
        assert seat == turn
        if bid:
            assert bid > highest
            assert bid in range(bids["min"], bids["max"] + 1, bids["step"])
            bidder, highest, passed = seat, bid, passed if own["pass_is_final"] else set()
        else:
            passed.add(seat)
        waiting = [each for each in following(seat) if each not in passed and each != bidder]
        turn = waiting[0] if waiting and highest < bids["max"] else None
    assert turn is None
    return (opener, bids["min"]) if not bidder and own["all_pass"] == "opener-bids" else (bidder, highest)


def _declarers_side(deal, rules):
    contract, partners = deal.form.contract, rules["trump"]["partners"]
    assert (contract.called is not None) == (partners == "call-a-friend")
    side = {contract.declarer, *(seat for seat in SEATS if contract.called in deal.hands[seat - 1])}
    side |= {opposite(contract.declarer)} if partners == "fixed" else set()
    assert side == {contract.declarer, contract.partner} - {None}
    assert contract.doubler not in side
    assert contract.multiplier in ([2, 4] if contract.doubler else [1])
    assert contract.multiplier <= {"none": 1, "double": 2, "redouble": 4}[rules["trump"]["doubling"]]
    return side


def _trump_tricks(deal, rules):
    contract, hands = deal.form.contract, dict(zip(SEATS, map(set, deal.hands), strict=True))
    hands[contract.declarer] |= set(deal.form.kitty)
    assert len(contract.put_down) == 4
    assert points(contract.put_down, rules) == 0
    for card in contract.put_down:
        hands[contract.declarer].remove(card)
    leader, taken = contract.declarer, Counter()
    for trick in deal.tricks:
        assert [move.seat for move in trick.moves] == [leader, *following(leader)[:3]]
        cards = {move.cards[0]: move.seat for move in trick.moves}
        led = next(iter(cards))[1]
        for card, seat in cards.items():
            assert card[1] == led or not any(held[1] == led for held in hands[seat])
            hands[seat].remove(card)
        leader = cards[max(cards, key=lambda card: (card[1] == contract.trumps[0], card[1] == led, DECK.index(card)))]
        assert (trick.winner, trick.points) == (leader, points(cards, rules))
        taken[leader] += trick.points
    assert not any(hands.values())
    assert deal.taken == [taken[seat] for seat in SEATS]
    return taken


def _trump_scores(deal, rules):
    assert [len(cards) for cards in (*deal.hands, deal.form.kitty)] == [12, 12, 12, 12, 4]
    assert sorted(card for cards in (*deal.hands, deal.form.kitty) for card in cards) == sorted(DECK)
    declarer, bid = _auction(deal, rules)
    contract = deal.form.contract
    if not declarer:
        assert contract is None
        return [0] * 4
    assert (contract.declarer, contract.bid) == (declarer, bid)
    side, taken = _declarers_side(deal, rules), _trump_tricks(deal, rules)
    made, everything = sum(taken[seat] for seat in side), points(DECK, rules)
    assert (contract.points, taken.total()) == (made, everything)
    score = 200 if made in (0, everything) else 100 + made - bid if made >= bid else 95 + bid - made
    return [score * contract.multiplier * ((seat in side) == (made >= bid)) for seat in SEATS]


def _hubei_play(cards, own):
    """Its kind, and its strength among those of its kind."""
    order = [*"3456789TJQKA2", "B", "R"]
    ranks = sorted(order.index("B" if card == "RJ" and own["jokers"] == "equal" else card[0]) for card in cards)
    if [order[rank] for rank in ranks] == ["5", "T", "K"]:
        return "5-10-K", len({card[1] for card in cards}) == 1
    assert len(set(ranks)) == 1
    assert len(cards) <= (2 if order[ranks[0]] in "BR" else 8)
    return ("bomb", (len(cards), ranks[0])) if len(cards) >= 4 else (len(cards), ranks[0])


def _beats(play, last, own):
    if play[0] == last[0]:
        return play[1] > last[1]
    if {play[0], last[0]} == {"bomb", "5-10-K"}:
        return (play[0] == "bomb") == own["bomb_beats_five_ten_king"]
    return play[0] == "bomb" or (play[0] == "5-10-K" and own["five_ten_king_beats_sets"])


def _is_over(out, own):
    return len(out) == 3 or (own["deal_ends"] == "one-side-out" and len(out) == 2 and out[0] == opposite(out[1]))


def _hubei_trick(trick, leader, hands, out, own):
    turn, last, winner, passed = leader, None, None, set()
    for move in trick.moves:
        assert move.seat == turn
        if move.cards:
            play = _hubei_play(move.cards, own)
            assert last is None or _beats(play, last, own)
            assert Counter(move.cards) <= hands[turn]
            hands[turn] -= Counter(move.cards)
            last, winner, passed = play, turn, passed if own["pass_is_final"] else set()
            out += [] if hands[turn] else [turn]
        else:
            assert last is not None
            passed.add(turn)
        waiting = [seat for seat in following(turn) if hands[seat] and seat not in passed and seat != winner]
        turn = waiting[0] if waiting and not _is_over(out, own) else None
    assert turn is None
    return winner


def _hubei_tricks(deal, hands, rules):
    own, leader, out, taken = rules["hubei"], deal.first, [], Counter()
    for trick in deal.tricks:
        assert not _is_over(out, own)
        winner = _hubei_trick(trick, leader, hands, out, own)
        on_the_table = points([card for move in trick.moves for card in move.cards], rules)
        assert (trick.winner, trick.points) == (winner, on_the_table)
        taken[winner] += on_the_table
        partner = [opposite(winner)] if own["lead_after_going_out"] == "partner" else []
        leader = next(seat for seat in (winner, *partner, *following(winner)) if hands[seat])
    assert _is_over(out, own)
    assert (deal.form.order, deal.taken) == (out, [taken[seat] for seat in SEATS])
    return out, taken


def _hubei_scores(deal, before, rules):
    own, hands = rules["hubei"], dict(zip(SEATS, map(Counter, deal.hands), strict=True))
    assert list(map(len, deal.hands)) == [27] * 4
    assert sum(hands.values(), Counter()) == Counter([*DECK, "BJ", "RJ"] * 2)
    if own["first_lead"] == "in-turn":
        assert deal.first == (deal.number - 1) % 4 + 1
    elif own["first_lead"] == "first-out" and before:
        assert deal.first == before.form.order[0]
    out, taken = _hubei_tricks(deal, hands, rules)
    for seat in SEATS:
        assert Counter(deal.form.left_in_hand[seat - 1]) == hands[seat]
        receiver = {"other-side": following(seat)[0], "own-side": seat, "first-out": out[0]}[own["points_left_in_hand"]]
        taken[receiver] += points(hands[seat].elements(), rules)
    assert taken.total() == 2 * points(DECK, rules)
    winners, losers = (taken[seat] + taken[opposite(seat)] for seat in (out[0], following(out[0])[0]))
    loss = {1: own["first_and_second"], 2: own["first_and_third"]}.get([*out, *SEATS].index(opposite(out[0])), 0)
    is_paid = own["losses"] == "paid-over"
    winners, losers = winners + loss * is_paid, losers - loss
    first, other = (
        own["big_sweep"] if score <= 0 else own["small_sweep"] * (score < own["small_sweep_under"])
        for score in (winners, losers)
    )
    winners, losers = winners - first + other * is_paid, losers - other + first * is_paid
    return [winners if seat in (out[0], opposite(out[0])) else losers for seat in SEATS]
