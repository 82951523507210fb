"""The columns of a table log, and the headings that casinos give them."""

from collections.abc import Collection

from housesim.records.sheets.headers import Layout

_SIDE_BETS = ("pair_plus", "six_card_bonus", "prime", "progressive")
BETS = ("ante", "play", *_SIDE_BETS)
PAID_BY_SPOT = {f"{spot}_paid": spot for spot in ("ante", "play", "ante_bonus", *_SIDE_BETS, "envy")}
RESULTS = ("paid", "net", *PAID_BY_SPOT)
MONEY = (*BETS, *RESULTS)

_AGAINST_THE_DEALER = ("ante", "six_card_bonus", "prime")
_NUMBERED = ("id", "no", "number", "num", "nr")
_SPOT_NAMES = {
    "ante": ("ante",),
    "play": ("play", "raise"),
    "pair_plus": ("pairplus", "pairsplus", "pp"),
    "six_card_bonus": ("sixcardbonus", "6cardbonus", "sixcard", "6card", "6cb"),
    "prime": ("prime",),
    "progressive": ("progressive", "prog"),
    "envy": ("envy", "envybonus", "envyprize"),
    "ante_bonus": ("antebonus", "bonus"),
}


def spelt(starts: str | Collection[str], endings: Collection[str] = ("",)) -> tuple[str, ...]:
    return tuple(
        start + ending for start in (starts.split() if isinstance(starts, str) else starts) for ending in endings
    )


TABLE_SPELLINGS = spelt("table tbl", ("", *_NUMBERED, "name", "code"))
GAMING_DAY_SPELLINGS = spelt("gaming business trading", ("day", "date"))


def _missing(fields: Collection[str]) -> list[str]:
    bets = [bet for bet in BETS if bet in fields]
    has_parts = any(field in fields for field in PAID_BY_SPOT)
    parts = [f"{bet}_paid" for bet in bets if f"{bet}_paid" not in fields] if has_parts else ["paid (or net)"]
    needs = {
        "player_cards": "player_cards" not in fields,
        "dealer_cards": any(bet in fields for bet in _AGAINST_THE_DEALER) and "dealer_cards" not in fields,
        "ante": "ante" not in fields and ("play" in fields or not bets),
        "play (or action)": "ante" in fields and "play" not in fields and "action" not in fields,
        **dict.fromkeys(parts, "paid" not in fields and "net" not in fields),
    }
    return [name for name, is_missing in needs.items() if is_missing]


TABLE_LOG = Layout(
    "table log",
    {
        # A column called Hand, beside one called Round, is more likely to describe the cards.
        "hand": (*spelt("hand round deal", _NUMBERED), "round", "hand", *spelt("game", _NUMBERED), "deal", "coup"),
        "time": spelt("time timestamp datetime dateandtime dealtime handtime starttime localtime playedat dealtat"),
        "date": spelt("date day handdate"),
        "gaming_day": GAMING_DAY_SPELLINGS,
        "table": TABLE_SPELLINGS,
        "dealer": spelt("dealer croupier", ("", *_NUMBERED, "name", "badge")),
        "seat": spelt("seat position pos box spot", ("", *_NUMBERED)),
        "player": spelt("player patron customer member guest", ("", *_NUMBERED, "name")),
        "player_cards": (*spelt("player players", ("cards", "hand")), *spelt("holecards pcards cards")),
        "dealer_cards": (*spelt("dealer dealers house", ("cards", "hand")), "dcards"),
        **{bet: spelt(_SPOT_NAMES[bet], ("", "bet", "wager", "stake", "amount", "amt")) for bet in BETS},
        "action": spelt("action decision playeraction playerdecision choice playfold playorfold"),
        "paid": spelt("paid totalpaid amountpaid paidamount paidout payout totalpayout returned totalreturned return"),
        "net": spelt("net playernet netwin netresult netamount winloss netwinloss"),
        **{
            field: spelt(_SPOT_NAMES[spot], ("paid", "payout", "returned", "pay"))
            for field, spot in PAID_BY_SPOT.items()
        },
        "ante_bonus_paid": (*spelt(_SPOT_NAMES["ante_bonus"], ("paid", "payout", "pay")), "antebonus"),
        "envy_paid": spelt(_SPOT_NAMES["envy"], ("paid", "payout", "pay", "")),
        "meter": spelt("meter jackpotmeter progressivemeter", ("", "reading", "amount", "value")),
        "currency": spelt("currency ccy"),
    },
    {
        "player_cards": spelt("playercard playercards playerscard playerc player pcard pc p card", ("{}",)),
        "dealer_cards": spelt("dealercard dealercards dealerscard dealerc dealer dcard dc d", ("{}",)),
    },
    _missing,
)
