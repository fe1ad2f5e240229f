"""Splitting windows into training and test sides, and scoring a method on them."""
