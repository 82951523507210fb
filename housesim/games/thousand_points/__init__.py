"""Thousand Points: a point-trick game for four, in which the house only charges for the seat."""

from housesim.config.tree import ConfigTree
from housesim.config.validation import validate
from housesim.games.thousand_points.game import ThousandPoints
from housesim.games.thousand_points.settings import GAME, Settings, check_settings


def open_game(tree: ConfigTree) -> ThousandPoints:
    """Validate a Thousand Points config, and return its table."""
    settings = validate(tree, Settings)
    check_settings(settings, tree)
    tree.problems.raise_any()
    return ThousandPoints(settings.named(GAME, tree.name))
