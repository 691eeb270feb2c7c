"""The distances at which Hi-C loop lists, and so the contact model, have something to say."""

NEAREST = 35_000
FARTHEST = 2_000_000
TOO_CLOSE = "too close for loop calls"
