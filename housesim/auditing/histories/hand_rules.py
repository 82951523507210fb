"""The rules that one recorded hand is checked against: its own game and stakes, and the house's rake."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from housesim.auditing.histories.zones import house_time
from housesim.auditing.rule_book import RuleBook, RulesUnknownError
from housesim.core.structs import as_record_array
from housesim.core.words import quoted
from housesim.games.poker.kernel.replay import RecordArray
from housesim.games.poker.kernel.state import MAX_PLAYERS
from housesim.games.poker.kernel_inputs import rake_of, rules_for
from housesim.games.poker.settings import HouseRules, RakeSettings, Settings, TakenFrom
from housesim.games.poker.variants import RECORDED_VARIANTS, Betting
from housesim.records.histories.hand import Game, HandRecord, UnsupportedHandError
from housesim.records.histories.sites import SiteRule
from housesim.records.histories.values import Memo


class HandRules(NamedTuple):
    """The rake schedule and betting rules that a poker hand is checked against.

    `rake` and the values of `by_game` are in the form that the compiled replayer takes.
    """

    rake: RecordArray
    by_game: Mapping[Game, RecordArray]
    """Raises UnsupportedHandError for a game that is not known."""
    schedule: RakeSettings | None = None
    """None where the recorded rake is taken as it is."""
    caps: Sequence[int | None] = (None,) * (MAX_PLAYERS + 1)
    """The rake cap, by number of players."""
    chip: int | None = None
    """The smallest chip in a split pot. None if any usual way of awarding odd chips is accepted."""
    from_each_pot: bool = False
    """Whether the rake is spread over the pots, and not taken from the main pot first."""
    names_rake_source: bool = False
    """Whether the config sets `rake.taken_from` itself."""
    unchecked: str | None = None
    """Why the hand's rake cannot be checked, if it cannot."""
    names_most_bets: bool = False

    def allowed(self, rule: SiteRule | None) -> SiteRule | None:
        """A site's own rule, unless the config overrules it."""
        return None if rule is SiteRule.NO_CAP_HEADS_UP and self.names_most_bets else rule


def _rules_by_game(house_rules: Mapping[str, Any]) -> Memo[Game, RecordArray]:
    def rules(game: Game) -> RecordArray:
        if game.variant not in RECORDED_VARIANTS or game.betting not in tuple(Betting):
            raise UnsupportedHandError(f"the game {quoted(f'{game.betting} {game.variant}')} is not known")
        house = HouseRules().model_copy(update={**dict(game.house_rules), **house_rules})
        bets = game.small_bet, game.big_bet
        return as_record_array(
            rules_for(RECORDED_VARIANTS[game.variant], Betting(game.betting), bets, game.bring_in, house, 1)
        )

    return Memo(rules)


class HandRulesLookup:
    """Finds the rules for each poker hand by its table and time. Rules for any other game are ignored."""

    def __init__(self, rules: RuleBook | None) -> None:
        self.rules = rules if rules and isinstance(rules.settings, Settings) else None
        self.currency = self.rules.settings.currency if self.rules else None
        self._as_recorded = HandRules(as_record_array(rake_of(Settings())), _rules_by_game({}))
        self._by_version = Memo(self._version_rules)
        audit = self.rules.settings.audit if self.rules else None
        self._zone = ZoneInfo(audit.time_zone) if audit and audit.time_zone else None

    def settings_of(self, version: int) -> Settings:
        """The poker settings under one version of the rules. Call it only if poker rules were given."""
        assert self.rules is not None
        settings = self.rules.game(version).settings
        assert isinstance(settings, Settings)
        return settings

    def rules_for_hand(self, record: HandRecord) -> HandRules:
        """The rules to check a hand against. If no rake schedule can be applied, its rake is taken as recorded."""
        if self.rules is None:
            return self._as_recorded
        try:
            hand_rules = self._by_version[self._version_of(self.rules, record) if self.rules.changes else 0]
        except RulesUnknownError as error:
            return self._as_recorded._replace(unchecked=f"its rake is not checked: {error}")
        if record.is_tournament:
            return self._as_recorded._replace(by_game=hand_rules.by_game, schedule=RakeSettings())
        own, theirs = record.currency, self.rules.settings.currency
        if own is not theirs and (record.names_currency or own.places != theirs.places):
            reason = f"its rake is not checked: it is played in {own.code}, and the rules' currency is {theirs.code}"
            return self._as_recorded._replace(by_game=hand_rules.by_game, unchecked=reason)
        return hand_rules

    def _version_of(self, rules: RuleBook, record: HandRecord) -> int:
        if record.time is None or not record.has_only_date:
            return rules.version_at(record.table, house_time(record, self._zone))
        version = rules.version_at(record.table, record.time)
        if version != rules.version_at(record.table, record.time + timedelta(days=1, microseconds=-1)):
            raise RulesUnknownError("the rules change during its day, and the record has no time")
        return version

    def _version_rules(self, version: int) -> HandRules:
        settings = self.settings_of(version)
        schedule = settings.rake or RakeSettings()
        return HandRules(
            as_record_array(rake_of(settings)),
            _rules_by_game(settings.rules.model_dump(exclude_unset=True)),
            schedule,
            [schedule.cap_for(players) for players in range(MAX_PLAYERS + 1)],
            None if settings.tournament else settings.chip,
            schedule.taken_from is TakenFrom.EACH_POT,
            "taken_from" in schedule.model_fields_set,
            names_most_bets="most_bets" in settings.rules.model_fields_set,
        )
