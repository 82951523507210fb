"""The columns of a table log, and the headings that casinos give them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from housesim.records.sheets.headers import Layout

PAID = "_paid"
"""The suffix of a field that holds what one bet or prize paid, as in `ante_paid`."""

_NUMBERED = ("id", "no", "number", "num", "nr")


def spelled(starts: str | Collection[str], endings: Collection[str] = ("",)) -> tuple[str, ...]:
    """Heading spellings made of each of `starts` followed by each of `endings`. A string is split at its spaces."""
    return tuple(
        start + ending for start in (starts.split() if isinstance(starts, str) else starts) for ending in endings
    )


def spot_of(column: str) -> str:
    """The betting spot whose stake a column holds."""
    return "player" if column == "player_bet" else column


TABLE_SPELLINGS = spelled("table tbl", ("", *_NUMBERED, "name", "code"))
GAMING_DAY_SPELLINGS = spelled("gaming business trading", ("day", "date"))


_WHO_AND_WHEN = {
    # A column called Hand, beside one called Round, is more likely to describe the cards.
    "hand": (*spelled("hand round deal", _NUMBERED), "round", "hand", *spelled("game", _NUMBERED), "deal", "coup"),
    "time": spelled("time timestamp datetime dateandtime dealtime handtime starttime localtime playedat dealtat"),
    "date": spelled("date day handdate"),
    "gaming_day": GAMING_DAY_SPELLINGS,
    "table": TABLE_SPELLINGS,
    "dealer": spelled("dealer croupier", ("", *_NUMBERED, "name", "badge")),
    "seat": spelled("seat position pos box spot", ("", *_NUMBERED)),
    "player": spelled("player patron customer member guest", ("", *_NUMBERED, "name")),
}
_CARDS = {
    "player_cards": (*spelled("player players", ("cards", "hand")), *spelled("holecards pcards cards")),
    "dealer_cards": (*spelled("dealer dealers house", ("cards", "hand")), "dcards"),
    "banker_cards": (*spelled("banker bankers bank", ("cards", "hand")), "bcards"),
    "board": spelled("board community", ("", "cards")),
    "extra_cards": ("extracards", "extra", "extracard"),
}
CARD_COLUMNS = tuple(_CARDS)
_ONE_CARD = {
    "player_cards": spelled("playercard playercards playerscard playerc player pcard pc p card"),
    "dealer_cards": spelled("dealercard dealercards dealerscard dealerc dealer dcard dc d"),
    "banker_cards": spelled("bankercard bankercards bankerscard bankerc banker bcard bc b"),
    "board": spelled("board boardcard community communitycard"),
    "extra_cards": spelled("extracard extra"),
}
_PLAYER_BET = (
    "player_bet (a column called Player is taken for the patron, unless a --columns file has player_bet: Player)"
)
_BOARD_OF_STREETS = 5
_STREETS = (("flop", "turn", "river"), ("flop1", "flop2", "flop3", "turn", "river"))
_RESULTS = {
    "action": spelled("action decision playeraction playerdecision choice playfold playorfold"),
    "paid": spelled("paid totalpaid amountpaid paidamount paidout payout totalpayout returned totalreturned return"),
    "net": spelled("net playernet netwin netresult netamount winloss netwinloss"),
}
_OF_A_SHOE = {
    "shoe": spelled("shoe", ("", *_NUMBERED)),
    "split": spelled("split splithand subhand", ("", *_NUMBERED, "index")),
}
_OF_A_WAGER = {
    "wager": (*spelled("bet wager", ("type", "name", "kind", "spot")), "bettingspot", "bet", "wager"),
    "stake": (*spelled("stake staked wagered betamount wageramount amountbet amountwagered amount"), "bet", "wager"),
}
_OTHERS = {
    "meter": spelled("meter jackpotmeter progressivemeter", ("", "reading", "amount", "value")),
    "currency": spelled("currency ccy"),
}


@dataclass(frozen=True)
class LogColumns:
    """The card, bet and payout columns that the table log of one game can have."""

    cards: Mapping[str, tuple[int, ...]]
    """How many cards each card column may hold."""
    spots: Mapping[str, Sequence[str]]
    """Each bet and each prize, with the names that a heading may give it."""
    bets: Mapping[str, Sequence[str]]
    """Each spot that takes a stake, with the columns of cards that settle it."""
    opening_bet: str
    raises: Sequence[str]
    is_action_enough: bool
    """Whether the action tells how much was raised."""
    is_action_needed: bool
    """Whether a fold leaves the same stakes as some other play."""
    is_from_a_shoe: bool = False
    actions: Mapping[str, str] = field(default_factory=dict)
    """The game's own actions, by each word for one. A game that has some may split hands too."""

    @cached_property
    def results(self) -> tuple[str, ...]:
        """The fields that record a result: `paid`, `net`, and the amount paid on each bet or prize."""
        return ("paid", "net", *(spot + PAID for spot in self.spots))

    @cached_property
    def money(self) -> tuple[str, ...]:
        """All fields that hold a stake or a result."""
        return (*self.bets, *self.results)

    @cached_property
    def layout(self) -> Layout:
        """The headings by which this game's table log is recognized, and the columns that it must have."""
        stakes = {
            bet: spelled(self.spots[spot_of(bet)], ("", "bet", "wager", "stake", "amount", "amt")) for bet in self.bets
        }
        paid = {
            spot + PAID: spelled(names, ("paid", "payout", "returned", "pay")) for spot, names in self.spots.items()
        }
        for spot, (name, *others) in ((spot, names) for spot, names in self.spots.items() if spot not in self.bets):
            # A prize has no stake, so a column with its whole name holds what it paid.
            paid[spot + PAID] += (name, *(each for each in others if each.startswith(name)))
        fields = _WHO_AND_WHEN | {field: _CARDS[field] for field in self.cards} | stakes | _RESULTS | paid | _OTHERS
        fields |= {name: _OF_A_SHOE[name] for name in ("shoe", "split")[: self.is_from_a_shoe + bool(self.actions)]}
        # No heading may be read as two fields. A bet has its own name, and any other goes to the first that wants it.
        owners = {each: field for field, spellings in reversed(fields.items()) for each in spellings}
        owners |= {spellings[0]: field for field, spellings in (stakes | paid).items()}
        # Baccarat's bet on the Player has to yield that heading to the patron.
        owners["player"] = "player"
        numbered = {
            field: [
                tuple(f"{start}{number + 1}" for number in range(size))
                for start in _ONE_CARD[field]
                for size in (sizes[::-1] if field == "extra_cards" or self.is_from_a_shoe else sizes[-1:])
            ]
            for field, sizes in self.cards.items()
        }
        if self.cards.get("board", (0,))[-1] == _BOARD_OF_STREETS:
            numbered["board"] += _STREETS
        spellings = {field: [each for each in names if owners[each] == field] for field, names in fields.items()}
        return Layout("table log", spellings, numbered, self._missing, self.cards["player_cards"][0])

    @cached_property
    def long_layout(self) -> Layout:
        """The same for a log that has a row for each wager, with its name, its stake and its result."""
        wide = self.layout
        shared = {
            name: each for name, each in wide.spellings.items() if name in ("paid", "net") or name not in self.money
        }

        def missing(fields: Collection[str]) -> list[str]:
            own = [name for name in _OF_A_WAGER if name not in fields]
            return own + self._missing({*fields, *self.needed_bets(fields)})

        return Layout(wide.name, shared | _OF_A_WAGER, wide.numbered_spellings, missing, wide.hand_size, is_long=True)

    @cached_property
    def wager_names(self) -> dict[str, str]:
        """The spot that each name of a wager stands for."""
        names = {
            each: spot for spot in reversed(list(self.spots)) for each in spelled(self.spots[spot], ("bet", "wager"))
        }
        names |= {each: spot for spot in reversed(list(self.spots)) for each in self.spots[spot]}
        return names | {own[0]: spot for spot, own in self.spots.items()}

    def needed_bets(self, fields: Collection[str]) -> list[str]:
        """The bets whose stake is zero, and not just unrecorded, in a seat that has no row for them."""
        return [self.opening_bet, *(() if self.is_action_enough and "action" in fields else self.raises)]

    def may_spread(self, field: str, columns: int) -> bool:
        """Whether a field may be spread over so many columns: one for each card or, on a board, for each street."""
        return columns in self.cards.get(field, ()) or (field == "board" and columns < max(self.cards.get(field, [0])))

    def _missing(self, fields: Collection[str]) -> list[str]:
        bets = [bet for bet in self.bets if bet in fields]
        cards = {"player_cards", *(column for bet in bets if bet not in self.raises for column in self.bets[bet])}
        has_parts, plays = any(spot + PAID in fields for spot in self.spots), self.opening_bet in fields
        parts = (
            [name for bet in bets if (name := spot_of(bet) + PAID) not in fields] if has_parts else ["paid (or net)"]
        )
        is_told = self.is_action_enough and "action" in fields
        needs = {
            **{column: column in cards and column not in fields for column in self.cards},
            self.opening_bet: not plays and (any(bet in fields for bet in self.raises) or not bets),
            **{
                bet + " (or action)" * self.is_action_enough: plays and bet not in fields and not is_told
                for bet in self.raises
            },
            _PLAYER_BET: self.opening_bet == "player_bet" and not plays and "player" in fields and bool(bets),
            "action": plays and self.is_action_needed and "action" not in fields,
            **dict.fromkeys(parts, "paid" not in fields and "net" not in fields),
        }
        return [name for name, is_missing in needs.items() if is_missing]
