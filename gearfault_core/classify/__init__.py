"""Classifiers, and the optimiser that tunes one."""
