"""Team upgrades, by the names that a squad buys them under."""

EVERY_ROUND = "Extra Command Die (every round)"
ONE_ROUND = "Extra Command Die (single round)"
EXTRA_D8 = "Extra d8 (single use)"
RECON = "Extra Recon Table Roll"

UPGRADES = {
    EVERY_ROUND: "One more Command Die each round.",
    ONE_ROUND: "One more Command Die, in one round.",
    EXTRA_D8: "One extra d8, spent like a +1 Die.",
    RECON: "One more roll on the Recon table, which is left to the players.",
}
