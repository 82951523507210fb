"""The public function for a house table's risk. It imports what it needs when it is called."""

from housesim.api.arguments import Config, Number
from housesim.api.result import Result


def risk(
    config: Config,
    *,
    hands_per_hour: Number = 50,
    hours_per_shift: Number = 8,
    hours_per_day: Number = 24,
    days_per_month: Number = 30,
    ruin: Number = "1%",
) -> Result:
    """The house's win and its range per shift, day and month, and the bankroll for a chance of `ruin`."""
    from housesim.api.house import house_risk

    return house_risk(config, (hands_per_hour, hours_per_shift, hours_per_day, days_per_month), ruin)
