"""The named methods of diagnosis."""
