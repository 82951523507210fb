"""All that house-banked games share. A game supplies a `HouseTable`; the math, ledger and pages follow from it."""
