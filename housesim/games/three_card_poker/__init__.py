"""Three Card Poker."""

from housesim.config.tree import ConfigTree
from housesim.config.validation import validate
from housesim.games.three_card_poker.config_checks import check_settings
from housesim.games.three_card_poker.settings import GAME, Settings
from housesim.games.three_card_poker.table import ThreeCardTable


def open_table(tree: ConfigTree) -> ThreeCardTable:
    settings = validate(tree, Settings)
    check_settings(settings, tree)
    tree.problems.raise_any()
    return ThreeCardTable(settings.model_copy(update={"game": GAME, "name": settings.name or tree.name}))
