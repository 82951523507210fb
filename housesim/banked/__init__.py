"""Games that the house banks. Each is a definition in YAML, and nothing here names one.

To follow a hand from deal to ledger, read `definition` (bets and their lines), `settlement` (what one hand is paid),
`table` (every outcome, settled once), `dealer` (cards to outcomes) and `accounts` (outcomes to the ledger).
"""
