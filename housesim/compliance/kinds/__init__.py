"""The kinds of rule that a pack can hold."""

from housesim.compliance.kinds.caps import CapAmount, CapScope, PayoutCap
from housesim.compliance.kinds.paytables import ApprovedTables, MinimumPayout
from housesim.compliance.kinds.poker import JackpotFund, RakeLimits
from housesim.compliance.kinds.settings import RequiredSetting, Unknown
from housesim.compliance.kinds.wagers import HouseEdge, MinimumReturn, TopAward
from housesim.compliance.requirement import Requirement

KINDS: dict[str, type[Requirement]] = {
    "least-payout": MinimumPayout,
    "approved-tables": ApprovedTables,
    "setting": RequiredSetting,
    "house-edge": HouseEdge,
    "minimum-return": MinimumReturn,
    "top-award": TopAward,
    "payout-cap": PayoutCap,
    "cap-amount": CapAmount,
    "cap-scope": CapScope,
    "rake": RakeLimits,
    "jackpot-fund": JackpotFund,
    "unknown": Unknown,
}
