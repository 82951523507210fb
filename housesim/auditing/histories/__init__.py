"""Replays poker hand histories, and holds what they paid against what was due."""

from housesim.auditing.histories.examination import examine_histories
from housesim.auditing.histories.replay import replay_history

__all__ = ["examine_histories", "replay_history"]
