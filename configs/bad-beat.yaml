# A side bet of your own: a bad beat. It pays when a pair or better loses, whether that is the player's hand or the
# dealer's. The pays are illustrative.
extends: massachusetts
name: Three Card Poker with a Bad Beat
jurisdiction: none

side_bets:
  bad_beat:              # its name under bets, limits, on_fold and paytables, and in logs and JSON
    name: Bad Beat
    cards: loser         # the hand that loses the showdown; on a tie, no line holds
    lines:               # the first line that holds is paid; if none does, the bet loses
      - {hand: straight_flush, pays: 2500}
      - {hand: three_of_a_kind, pays: 1000}
      - {hand: straight, pays: 100}
      - {hand: flush, pays: 30}
      - {hand: pair, pays: 8}

rules:
  on_fold: {bad_beat: stays}        # a folded hand is still compared with the dealer's
  limits: {bad_beat: {min: 1, max: 25}}

seats:
  - bets: {ante: 10, bad_beat: 5}

# Worked hands, with the player's net written down from the rules. Every run settles them again.
examples:
  - {player: 9s 9h 4c, dealer: Kd 8d 3d, bets: {bad_beat: 5}, net: 40}     # the player's pair loses
  - {player: 6s 5h 4c, dealer: Kd 8d 3d, bets: {bad_beat: 5}, net: 150}    # the dealer's flush loses
  - {player: 9s 9h 4c, dealer: 9d 9c 4d, bets: {bad_beat: 5}, net: -5}     # a tie has no loser
  - {player: 6s 5h 4c, dealer: Qd Jc Ts, bets: {bad_beat: 5}, net: 500}    # the lower straight loses
  - {player: 3s 3h 3c, dealer: 7d 6d 5d, bets: {bad_beat: 5}, net: 5000}   # three of a kind loses to a straight flush
  - {player: Qs Js Ts, dealer: 7d 6d 5d, bets: {bad_beat: 5}, net: 12500}  # the lower straight flush loses
