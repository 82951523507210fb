"""Mistakes that a cash table and a tournament can both have: in the variant, the styles and the stakes."""

from housesim.config.nodes import KeyPath
from housesim.config.tree import ConfigTree
from housesim.core.words import listed, quoted, squash, suggestion
from housesim.games.poker.settings import Settings
from housesim.games.poker.styles import BuiltInStyle, style_parameters
from housesim.games.poker.variants import GAMES, Betting, Variant


def check_game_and_styles(settings: Settings, tree: ConfigTree) -> None:
    if not settings.variant and tree.is_valid("variant"):
        tree.add_error(("variant",), f"the variant is not named; add 'variant: NAME' with {listed(GAMES, 'or')}")
    known = [*BuiltInStyle, *settings.styles]
    for index, seat in enumerate(settings.seats):
        if squash(seat.style) not in known and tree.is_valid("styles", seat.style):
            advice = suggestion(seat.style, known)
            tree.add_error(("seats", index, "style"), f"style: {quoted(seat.style)} is not known; {advice}")
    for name, style in settings.styles.items():
        if all(squash(seat.style) != name for seat in settings.seats):
            tree.warn(("styles", name), f"styles: no seat has the style {quoted(name)}")
        parameters = style_parameters(name, settings.styles)
        if parameters and parameters["raises"] > parameters["plays"]:
            tree.warn(("styles", name), f"styles: {quoted(name)} raises more hands than it plays, so it plays them all")
        if parameters is None and style.model_dump(exclude_none=True, exclude={"based_on"}):
            tree.add_error(("styles", name), "styles: the random style has no parameters; remove them")


def _check_stakes(settings: Settings, variant: Variant, path: KeyPath, tree: ConfigTree) -> None:
    betting, stakes = settings.betting_of(variant), settings.stakes_of(variant)
    if betting not in variant.bettings:
        fault = f"betting: {variant.title} is not played {betting}; use {listed(variant.bettings, 'or')}"
        tree.add_conflict([("betting",), ("variant",)], fault)
        return
    needed = ("bring_in", "small_bet") if variant.is_stud else () if stakes.button_blind else ("big_blind",)
    if missing := [name for name in needed if not getattr(stakes, name)]:
        key = next(step for step in reversed(path) if isinstance(step, str))
        tree.add_conflict([path, ("variant",)], f"{key}: this game needs {listed(missing)}; add it")
        return
    blind = "button_blind" if stakes.button_blind else "big_blind"
    if betting is Betting.LIMIT and getattr(stakes, blind) > stakes.small_bet:
        tree.add_error((*path, blind), f"{blind}: is above the small bet; lower it")
    faults = {
        "bring_in": stakes.bring_in > stakes.small_bet and "is above the small bet; lower it",
        "small_blind": stakes.small_blind > stakes.big_blind and "is above the big blind; lower it",
        "big_bet": stakes.big_bet < stakes.small_bet and "is below the small bet; raise it",
        "straddle": 0 < stakes.straddle < 2 * stakes.big_blind and "is under twice the big blind; raise it",
        "button_blind": stakes.button_blind
        and (stakes.big_blind or stakes.straddle)
        and "replaces the other blinds; remove it or them",
    }
    for name, words in faults.items():
        if words:
            tree.add_error((*path, name), f"{name}: {settings.currency.format(getattr(stakes, name))} {words}")


def check_stakes(settings: Settings, path: KeyPath, tree: ConfigTree) -> None:
    """`path` is where they are written: under `stakes`, or as a level."""
    for variant in settings.variant:
        _check_stakes(settings, variant, path, tree)
    for name, units in settings.stakes:
        if units and not any(getattr(settings.stakes_of(variant), name) for variant in settings.variant):
            tree.warn((*path, name), f"{name}: is not used in this game")
