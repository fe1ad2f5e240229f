"""The papers' experiments, on simulated data or on the user's own."""
