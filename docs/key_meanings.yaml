# The words of reference/config-keys.md. After changing them, or the schema, run `make keys`.
#
# A key has its meaning, or else `means` with either of these:
#   kind      its kind of value, where the schema does not tell it
#   default   its default in words, where the schema's is empty or differs between games
# `outside_schema` marks a key that is read before the schema is applied.
# A section's `games` is all, house, one-deck, shoe, or the name of one game.

opening: |
  <!-- Written by `make keys` from the schema and docs/key_meanings.yaml. Edit those, and not this page. -->

  # Config keys

  This page lists every key of a [config](configs.md), which also explains [how to write each kind of
  value](configs.md#writing-values). A dot means that one key is indented under another, so `simulation.hands` is
  `hands` under `simulation`. `[]` marks a list, and a word in capitals stands for a name that you fill in. A range
  such as "1 to 8" means a whole number.

sections:
  - title: Every config
    games: all
    text: |
      [Configs](configs.md) explains how to extend another config and how to name a paytable.
    keys:
      version:
        means: The version of the [file format](formats.md)
        default: "`1`"
        kind: "`1`"
        outside_schema: true
      extends:
        means: "[Another config](configs.md#extending-a-config) to start from"
        kind: Name or path
        outside_schema: true
      game:
        means: >-
          A [house game](../games/house-games.md) such as `three-card-poker`; `poker`; `thousand-points`; or your own
          [game definition](game-definitions.md)
        default: Required
        kind: Name or path
      name:
        means: The title of the table's reports
        default: The file's name
      jurisdiction:
        means: The [rule pack](../guides/compliance.md) that `check`, `run` and `audit` check the table against
        kind: Name or path, or `none`
      currency:
        means: The currency of every amount of money
        kind: An ISO 4217 code such as `EUR`, or `chips`
      simulation.hands: The number of deals in a run
      simulation.events:
        means: The number of whole tournaments or matches in a run, in place of `hands`
        default: 20,000 matches; or 10 to 10,000 tournaments, enough for about 100,000 entries
      simulation.seed: The number that determines the cards. The same seed always deals the same cards

  - title: Audits
    games: all
    text: |
      These keys describe the casino's gaming day, its shifts and its tolerances for the [count](count-sheets.md). A
      simulation ignores them.
    keys:
      changes:
        means: "[Rules that differ by date or table](../guides/audit.md#rules-that-change)"
        kind: List
        outside_schema: true
      audit.time_zone:
        means: The casino's time zone. A time with an offset or a `Z` is converted to it
        default: Times are taken as written
        kind: A name such as `America/New_York`
      audit.gaming_day_starts: The cutoff between one gaming day and the next
      audit.shifts.NAME: >-
        When each shift starts, as in `{day: 06:00, swing: 14:00, grave: 22:00}`. One must start with the gaming day
      audit.opener_threshold:
        means: The variance allowed between a table's closer and its next opener
        default: "`25`"
      audit.win_threshold:
        means: The variance allowed between the counted win and the win of the recorded hands
        default: "`0`"
      audit.closed[].tables[]:
        means: The tables or games that [were closed](count-sheets.md#missing-shifts)
        default: All
      audit.closed[].shifts[]:
        means: The shifts in which they were closed
        default: All
      audit.closed[].weekdays[]:
        means: The days of the week on which they were closed
        default: All
        kind: A day such as `monday`
      audit.closed[].dates[]:
        means: The gaming days on which they were closed
        default: All
      audit.closed[].from: The first gaming day of the closure
      audit.closed[].until: The last gaming day of the closure
      audit.tables_without_hands[]: Tables or games whose hands are not recorded
      audit.drop_includes_markers:
        means: Whether the drop in a count sheet already includes markers
        default: "`false`"
      audit.drop_includes_front_money:
        means: Whether the drop already includes front money
        default: "`true`"
      audit.drop_includes_coupons:
        means: Whether the drop already includes coupons
        default: "`true`"
      audit.house_edges.NAME: >-
        The edge of a table or game that has no log, for its [theoretical win](count-sheets.md#hold-and-theoretical-win)
      audit.unusual_multiple:
        means: >-
          How many times its usual high an amount must be before it is [queried](count-sheets.md#queried-rows). `0`
          turns this off
        default: "`20`"

  - title: House games
    games: house
    text: |
      `WAGER` is the key of the game's first bet (`ante`, or `main` in blackjack and `player` in baccarat), of one of
      its side bets, or of a side bet of your own. Each [game's page](../games/house-games.md) names its bets, its
      paytables and their lines.
    keys:
      rules.limits.WAGER.min:
        means: The minimum bet. A progressive has a fixed bet in place of limits
        default: None
      rules.limits.WAGER.max:
        means: The maximum bet
        default: None
      rules.WAGER_alone: >-
        Whether a side bet may be placed without the game's own bet. Pair Plus has this key, and so does any [side bet
        with `alone`](game-definitions.md#a-side-bet)
      rules.rounding.direction: Which way a fractional payout is rounded. With `nearest`, a half goes up
      rules.rounding.to: The amount to a multiple of which it is rounded
      rules.payout_cap:
        means: The [maximum winnings of one deal](../games/side-bets.md#a-cap-on-payouts)
        default: "`none`"
      paytables.NAME.LINE:
        means: >-
          What one line pays. In place of its lines, `paytables.NAME` may name a [paytable](configs.md#paytables), or be
          `none`
        default: The `pays` in the game's definition, if any
        kind: Odds, or [another pay](game-definitions.md#lines)
      paytables.NAME.wager: The bet that the paytable is for, which stops it from being used for another
      paytables.NAME.source: Where the paytable comes from. Reports quote it
      side_bets:
        means: "[Side bets of your own](game-definitions.md#a-side-bet)"
        kind: Group of keys
      examples:
        means: "[Worked hands](game-definitions.md#worked-examples) with their results, which every run checks"
        kind: List
      seats[].bets.WAGER:
        means: The amount of each bet. The game's other bets follow from its first
        default: One bet is required
      seats[].count: How many seats play like this, up to the size of the game's table
      identification.lab: The lab that is named at the head of a [PAR sheet](../guides/par-sheet.md)
      identification.client: The client for whom the sheet is made
      identification.submission: The number or name of the submission
      identification.revision: The revision of the submission
      identification.prepared_by: The name on the first sign-off line
      identification.reviewed_by: The name on the second sign-off line

  - title: House games of one deck
    games: one-deck
    text: |
      Every house game but baccarat and blackjack has these keys. A game with no dealer's hand has no `dealer_qualifies`
      or `ties`.
    keys:
      rules.dealer_qualifies:
        means: The dealer's weakest qualifying hand
        default: The game's
        kind: A hand such as `Q`, `A-K`, `4-4` or `Q-6-4`, or `always`
      rules.ties:
        means: Whether a tie pushes, or is paid to the player as a win
        default: The game's
      rules.on_fold.WAGER: >-
        What becomes of a side bet when the player [folds](../games/house-games.md#folding-and-abandoning)
      seats[].strategy:
        means: How the seat plays
        kind: A [strategy](../games/house-games.md#strategies)
      seats[].mistaken_folds:
        means: The share of hands to be played that are folded anyway, with as little at stake as a fold can have
        default: "`0%`"
      seats[].card_seen:
        means: With the strategy `hole-card`, the share of deals in which the seat sees the dealer's card
        default: "`100%`"

  - title: Progressives
    games: house
    text: |
      A table has these keys if one of its side bets pays a share of a [meter](../games/side-bets.md#the-progressive).
    keys:
      rules.progressive.bet:
        means: The one amount that can be bet
        default: Required
      rules.progressive.seed:
        means: Where the meter starts, and starts again after a win
        default: Required
      rules.progressive.contribution:
        means: The share of each bet that is added to the meter, before the deal
        default: Required
      rules.progressive.reserve:
        means: The share of each bet that is set aside, and added to the meter when it starts again
        default: None
      rules.progressive.meter:
        means: Today's reading. `settle` pays it, and `edge` gives the edge at it, with a warning past break-even
        default: The seed
      rules.progressive.meters.NAME.seed:
        means: The seed of [a meter with a name](../games/side-bets.md#several-meters)
        default: Required
      rules.progressive.meters.NAME.contribution:
        means: That meter's contribution
        default: Required
      rules.progressive.meters.NAME.reserve:
        means: That meter's reserve
        default: None
      rules.progressive.meters.NAME.meter:
        means: That meter's reading
        default: Its seed
      rules.progressive.tables:
        means: How many tables like this one feed the meters
        default: "`1`"
      rules.progressive.envy.LINE:
        means: >-
          What each other seat that made the bet is paid when one wins on that line. Three Card Poker has `jackpot` and
          `mini_royal`
        default: None

  - title: Shoes
    games: shoe
    text: |
      Baccarat and blackjack are dealt from a [shoe](../games/house-games.md#shoes).
    keys:
      rules.decks:
        means: The number of decks in the shoe
        default: "`8` in baccarat, and `6` in blackjack"
      rules.penetration:
        means: The share of the shoe that lies before the cut card, or a new shoe in every round
        default: "`fresh`"
        kind: Rate, or `fresh`
      rules.burn_cards: How many cards are burned after a shuffle

  - title: Baccarat
    games: baccarat
    text: |
      [Baccarat](../games/baccarat.md) has the drawing rules and the bets.
    keys:
      rules.banker: >-
        How a Banker win is paid. With `ez`, a win with a three-card 7 pushes. With `half-on-six`, a win with a 6 pays 1
        to 2. Those two take no commission
      rules.commission: The share of a Banker bet's winnings that the house keeps
      rules.tie_pays: What the Tie pays. On a tie, the Player and Banker bets push

  - title: Blackjack
    games: blackjack
    text: |
      [Blackjack](../games/blackjack.md) has the strategies and the side bets.
    keys:
      rules.dealer_hits_soft_17: Whether the dealer draws to a soft 17
      rules.blackjack_pays: What a natural pays. A 21 after a split is not a natural
      rules.double_on: "The hands that may be doubled: any two cards but 21, a range of hard totals, or none"
      rules.double_after_split: Whether a split hand may be doubled
      rules.split_to: The most hands that splitting may make. Any two cards of one value may be split
      rules.resplit_aces: Whether aces may be split more than once
      rules.hit_split_aces: Whether a split ace may take more than one card
      rules.surrender: With `late`, a player may give up half the bet, unless the dealer has a natural
      rules.hole_card: >-
        With `peek`, a dealer's natural takes only the opening bet. With `none`, it takes doubles and splits too
      rules.even_money:
        means: >-
          Whether a natural against an ace may be paid 1 to 1 at once. `usual` offers it where a natural pays 3 to 2 or
          more
        default: "`usual`"
        kind: "`true`, `false` or `usual`"
      rules.boxes: The number of betting boxes on the layout, which some regulations ask about
      seats[].strategy:
        means: How the seat plays
        kind: A [strategy](../games/blackjack.md#strategies)
      seats[].insurance: When the seat takes insurance, which is half the bet and pays 2 to 1

  - title: Poker
    games: poker
    text: |
      These keys describe a [poker table](../games/poker.md). No amount may exceed one billion of the currency's
      smallest unit, which is $10,000,000. Stud games have no big blind, so the small bet is used wherever a figure is
      in big blinds.
    keys:
      variant:
        means: The game, or up to twelve games in rotation
        default: Required
        kind: A [variant](../games/poker.md#variants), or a list
      betting:
        means: The betting structure
        default: The variant's first
      stakes.small_blind:
        means: The small blind, in every game but the stud games
        default: None
      stakes.big_blind:
        means: The big blind, in every game but the stud games
        default: Required, unless there is a button blind
      stakes.straddle:
        means: A straddle posted to the left of the big blind in every hand with three or more players
        default: None
      stakes.button_blind:
        means: A single blind on the button, in place of the other blinds
        default: None
      stakes.ante:
        means: The ante from every player. In a mixed game that includes stud games, it is posted only in those
        default: None
      stakes.bring_in:
        means: The bring-in, in stud games
        default: Required in stud games
      stakes.small_bet:
        means: The bet in the early rounds of a limit game
        default: The big blind
      stakes.big_bet:
        means: The bet in the later rounds of a limit game
        default: Twice the small bet
      chip: The smallest chip on the table. Every other amount must be a multiple of it
      buy_in.min:
        means: The minimum buy-in
        default: 20 big blinds, or the maximum if that is less
      buy_in.max:
        means: The maximum buy-in
        default: "`none`"
      rules.most_bets: The maximum number of bets in a limit betting round
      rules.open_pair_doubles: In stud high, whether an open pair on fourth street allows the big bet
      rules.straight_beats_three_of_a_kind: In short deck, whether a straight ranks above three of a kind
      rules.hands_per_variant: In a mixed game, the number of hands before the game changes
      table.hands_per_hour: The pace of the game, used for hourly figures and time charges
      table.mean_stay: The average number of hands before a player cashes out
      table.mean_vacancy:
        means: The average number of hands for which the seat is then empty
        default: "`0`"
      table.rebuy_below:
        means: A player whose stack falls below this amount tops it up to the seat's buy-in
        default: "`buy_in.min`, or half the seat's buy-in if that is less"
      table.sitting_hands: The number of hands in a [sitting](../games/poker.md#the-cash-table)
      seats[].style: The [playing style](../games/poker-players.md#styles) of the seat
      seats[].count: How many seats play like this, up to the size of the variant's table
      seats[].buy_in:
        means: The amount for which those players buy in
        default: "`buy_in.max`, or else 100 big blinds but at least `buy_in.min`"

  - title: Rake and jackpot
    games: poker
    text: |
      [Rake](../games/poker.md#rake) says which keys each method takes. A table without `rake` or `jackpot` has none,
      and `rake: none` or `jackpot: none` removes one that is inherited.
    keys:
      rake.method: How the house charges
      rake.percent: The share of the pot that is raked
      rake.round_down_to:
        means: The amount to a multiple of which that share is rounded
        default: The smallest chip
      rake.rounding:
        means: >-
          How it is rounded. `half-up` and `half-even` round to the nearest multiple, and send an exact half up or to
          the even one
        default: "`down`"
      rake.steps[].pot: The pot at which a step is reached. There may be up to 20 steps
      rake.steps[].take: What the step adds to the rake
      rake.cap:
        means: The maximum rake for the whole hand, however many pots it has
        default: "`none`"
        kind: Amount, amounts by number of players, or `none`
      rake.fee: What each player pays for a hand or a period. It is taken from the stack before the hand
      rake.minutes: The length of the period of a time charge
      rake.no_flop_no_drop: >-
        Whether a hand that ends in its first betting round is free of rake and jackpot drop. It works in every variant,
        and never waives a fee
      rake.taken_from: >-
        Whether the main pot pays the rake first, or each pot in proportion to its size. It changes who pays, but not
        the amount
      jackpot.drop:
        means: >-
          The amount taken from each pot for the [jackpot fund](../games/poker.md#the-jackpot). It is taken after the
          rake, and does not count toward the cap
        default: Required
      jackpot.min_pot:
        means: A smaller pot pays no drop, and cannot win the jackpot
        default: "`0`"
      jackpot.bad_beat:
        means: The weakest losing hand that qualifies. By default any four of a kind does
        kind: Five ranks such as `A-A-A-J-J`, `full house` or `four of a kind`
      jackpot.both_cards_play: In games with two hole cards, whether the loser and the winner must each use both
      jackpot.shares.loser: The share of the fund that a bad beat pays to the loser
      jackpot.shares.winner: The share for the winner of the hand
      jackpot.shares.table: The share for the rest of the table
      jackpot.shares.house:
        means: The share for the house
        default: "`0%`"

  - title: Playing styles
    games: poker
    text: |
      `NAME` is a built-in [style](../games/poker-players.md#styles) that you change, or a new one. A parameter that is
      left out keeps the value of the style that it is based on.
    keys:
      styles.NAME.based_on:
        means: The built-in style to start from
        default: The one of that name, or else `tight`
      styles.NAME.plays: The top share of starting hands that the player will play
      styles.NAME.raises: The top share of starting hands that the player opens with a raise
      styles.NAME.aggression: How often the player bets a strong hand. Facing a bet, the player raises half as often
      styles.NAME.bluffs: How often the player bets a weak hand against one opponent
      styles.NAME.stickiness: The player's tendency to limp in, to call raises, and to call without the pot odds
      styles.NAME.bet_size: >-
        The size of a bet after the first round, as a share of the pot, where the betting structure allows a choice

  - title: Tournaments
    games: poker
    text: |
      A poker config with these keys is a [tournament](../games/tournaments.md). `re_entry`, `late_registration`,
      `add_on`, `bounty` and `breaks` are optional groups, and their defaults apply only when the group is there. Stacks
      and blinds are whole numbers of tournament chips.
    keys:
      tournament.entrants:
        means: The number of players, including any who register late
        default: Required
      tournament.entry:
        means: The total that a player pays to enter, including the fee, any bounty and any staff fee
        default: Required
      tournament.fee:
        means: The house's part of each entry
        default: None
      tournament.staff_fee:
        means: An amount from each entry and re-entry, or a percentage of the prize pool, for the staff
        default: "`none`"
      tournament.guarantee:
        means: The minimum prize pool. The house pays any shortfall, which is the overlay
        default: "`none`"
      tournament.prizes[].share:
        means: >-
          Each place's share of the pool, from first place down. The shares must add up to 100%, and an item may be just
          the share
        default: Required
      tournament.prizes[].count: How many places each get that share
      tournament.round_prizes_to: The amount to a multiple of which prizes are rounded down
      tournament.starting_chips:
        means: The starting stack
        default: Required
      tournament.smallest_chip:
        means: The chip to which bets are rounded, and into which pots are split
        default: The largest that can make every amount in the structure
      tournament.table_size:
        means: The number of seats at a table
        default: 9, or the variant's maximum if that is less
      tournament.hands_per_hour: The pace at each table, however few players are left at it
      tournament.level_minutes:
        means: The length of each level that does not have its own `minutes`
        default: Required
      tournament.breaks.every: The number of levels between breaks
      tournament.breaks.minutes: The length of a break
      tournament.levels[].small_blind:
        means: >-
          The level's small blind. There may be up to 200 levels, and `100/200/25` is short for two blinds and an ante
        default: None
      tournament.levels[].big_blind:
        means: The level's big blind
        default: As at a cash table
      tournament.levels[].button_blind:
        means: A single blind on the button, in place of the other blinds
        default: None
      tournament.levels[].ante:
        means: The ante from every player
        default: None
      tournament.levels[].big_blind_ante:
        means: An ante that the big blind posts for the whole table
        default: None
      tournament.levels[].bring_in:
        means: The bring-in, in stud games
        default: As at a cash table
      tournament.levels[].small_bet:
        means: The small bet of a limit game
        default: As at a cash table
      tournament.levels[].big_bet:
        means: The big bet of a limit game
        default: As at a cash table
      tournament.levels[].minutes:
        means: The length of this level
        default: "`level_minutes`"
      tournament.levels[].break_minutes:
        means: The length of a break after this level
        default: As `breaks` says
      tournament.growth: How much the stakes rise at each level after the last one listed. The minimum is 5%
      tournament.short_stack: The stack, in big blinds, at or below which a player either raises the maximum or folds
      tournament.re_entry.until_level:
        means: The last level at which a player may re-enter
        default: Required
      tournament.re_entry.most: The maximum number of re-entries for one player
      tournament.re_entry.chance: The probability that a player who busts re-enters
      tournament.late_registration.until_level:
        means: The last level in which a player may register
        default: Required
      tournament.late_registration.entrants:
        means: How many of the entrants register late. At least two must be there at the start
        default: Required
        kind: Count or percentage
      tournament.add_on.after_level:
        means: The level at the end of which the add-on is sold
        default: Required
      tournament.add_on.cost:
        means: The total that a player pays for it, including its fee
        default: Required
      tournament.add_on.fee:
        means: The house's part of the cost. The rest goes to the prize pool
        default: None
      tournament.add_on.chips:
        means: The chips that it buys
        default: Required
      tournament.add_on.chance: The probability that a player who may buy it does so
      tournament.add_on.max_stack:
        means: The largest stack with which a player may buy it
        default: Any stack
      tournament.bounty.amount:
        means: "The part of each entry that goes on the player's head. `bounty: 50` is short for a flat bounty of 50"
        default: Required
      tournament.bounty.cash_share: >-
        The part of a bounty that a knockout pays at once. Below 100% the bounty is progressive, and the rest goes on
        the winner's head
      tournament.bounty.high_hand_only: Whether the high hand takes the whole bounty in a high-low game
      tournament.bounty.counts_toward_guarantee: Whether the guarantee is of the prizes and the bounties together

  - title: Thousand Points
    games: thousand-points
    text: |
      The published rules of [Thousand Points](../games/thousand-points.md) leave some questions open. **Assumed** marks
      a key that answers one of them. The keys under `trump` and `hubei` apply only to that form.
    keys:
      form: Which form is played
      stake_per_point:
        means: The money paid for each point of difference, up to 100 million of the currency's smallest unit
        default: "`0`"
      seat_fee:
        means: What the house charges each player for each match
        default: "`0`"
      deals_per_hour: The pace, which is used only to convert the deals played into hours
      seats[].style: >-
        The seat's [playing style](../games/thousand-points.md#players). An item may be just the style's name
      seats[].count: How many seats play like this. There must be four in all, and without `seats` all are `steady`
      rules.king: The points for a king. A deck then holds 80 or 100 points
      rules.match_points: The score that ends a match. **Assumed** for the Hubei form
      rules.tied_leaders: >-
        **Assumed.** Whether tied leaders share each payment or are each paid in full. Odd cents go to the leaders in
        seat order
      trump.partners: How the sides are formed. Fixed partners sit opposite each other
      trump.doubling: >-
        Whether a defender may double, and whether the declarer may then redouble. The defenders are asked in turn,
        starting after the declarer
      trump.bids.min:
        means: "**Assumed.** The minimum bid"
        default: Half of the deck's points
      trump.bids.max:
        means: The maximum bid, which cannot be more than the deck holds
        default: All of the deck's points
      trump.bids.step: The step between bids
      trump.opener_if_in_kitty: "**Assumed.** Who opens the bidding if the two of diamonds is in the kitty"
      trump.first_player_moves: >-
        **Assumed.** Whether the role of first player, which starts at seat 1, passes to each seat in turn
      trump.pass_is_final: "**Assumed.** Whether a player who passes is out of the bidding"
      trump.all_pass: >-
        **Assumed.** What happens if everyone passes. With `opener-bids`, the opener must make the minimum bid
      hubei.first_and_second: The points that a side loses when its opponents go out first and second
      hubei.first_and_third: The points that a side loses when its opponents go out first and third
      hubei.big_sweep: The further penalty for a side whose score is then zero or less
      hubei.small_sweep: The further penalty for a side whose score is then above zero but below `small_sweep_under`
      hubei.small_sweep_under: The threshold for a small sweep. Some places use 60
      hubei.losses: "**Assumed.** Whether the points that a side loses disappear, or go to the other side"
      hubei.first_lead: >-
        **Assumed.** Who leads first in a deal. `first-out` is the player who went out first in the previous deal, with
        a random draw for the first deal
      hubei.jokers: "**Assumed.** How the jokers rank. Unless they are equal, a pair of jokers must be of one color"
      hubei.five_ten_king_beats_sets: "**Assumed.** Whether 5-10-K beats any single, pair or three of a kind"
      hubei.bomb_beats_five_ten_king: "**Assumed.** Whether a bomb beats 5-10-K, or the reverse"
      hubei.pass_is_final: "**Assumed.** Whether a player who passes is out of that trick"
      hubei.lead_after_going_out: "**Assumed.** Who leads when the winner of a trick has no cards left"
      hubei.deal_ends: "**Assumed.** When a deal ends. The play that ends it wins its trick"
      hubei.points_left_in_hand: "**Assumed.** Which side gets the points in the cards that were never played"
