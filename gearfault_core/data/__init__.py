"""Recordings, the table that describes them, and their windows."""
