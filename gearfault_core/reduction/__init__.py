"""Reducers: scikit-learn transformers that place unseen points."""
