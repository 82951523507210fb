"""One table's settings changed into another's, for a comparison."""

from typing import TypeVar

from housesim.config.section import Section
from housesim.games.three_card_poker.settings import Settings
from housesim.games.three_card_poker.settlement import SIDE_WAGERS

AnySection = TypeVar("AnySection", bound=Section)


def changed(section: AnySection, **values: object) -> AnySection:
    return section.model_copy(update=values)


def with_rules(settings: Settings, **rules: object) -> Settings:
    return changed(settings, rules=changed(settings.rules, **rules))


def steps_between(start: Settings, goal: Settings) -> dict[str, Settings]:
    """All but the last, which changes the seats. Until then they keep the side bets that `goal` does not offer."""
    kept = {wager.name: start.paytables.of(wager.name) for wager in SIDE_WAGERS if not goal.paytables.of(wager.name)}
    progressive = (start if "progressive" in kept else goal).rules.progressive
    folded = with_rules(start, on_fold=goal.rules.on_fold)
    paid = with_rules(changed(folded, paytables=changed(goal.paytables, **kept)), progressive=progressive)
    ruled = changed(paid, rules=changed(goal.rules, progressive=progressive))
    return {"fold_rule": folded, "paytables": paid, "other_rules": ruled}
