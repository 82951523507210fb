"""The kinds of rule that a pack can hold."""

from housesim.compliance.kinds.house import CapAmount, CapScope, HouseEdge, PayoutCap
from housesim.compliance.kinds.paytables import ApprovedTables, MinimumPayout
from housesim.compliance.kinds.poker import JackpotFund, RakeLimits
from housesim.compliance.kinds.settings import RequiredSetting, Unknown
from housesim.compliance.requirement import Requirement

KINDS: dict[str, type[Requirement]] = {
    "least-payout": MinimumPayout,
    "approved-tables": ApprovedTables,
    "setting": RequiredSetting,
    "house-edge": HouseEdge,
    "payout-cap": PayoutCap,
    "cap-amount": CapAmount,
    "cap-scope": CapScope,
    "rake": RakeLimits,
    "jackpot-fund": JackpotFund,
    "unknown": Unknown,
}
