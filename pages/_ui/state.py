"""One user's recordings and their edits to the table, which last for the browser session."""

from dataclasses import dataclass, field
from functools import cached_property
from uuid import uuid4

import pandas as pd
import streamlit as st

from gearfault_core.data.dataset import Dataset
from gearfault_core.errors import GearfaultError

USE = "_use"


@dataclass(frozen=True, eq=False)
class Workspace:
    loaded: Dataset
    table: pd.DataFrame
    """As edited, which may be invalid, and with a `USE` column."""
    load_id: str = field(default_factory=lambda: uuid4().hex)

    @cached_property
    def dataset(self) -> Dataset:
        used = self.table[USE].to_numpy(dtype=bool)
        if not used.any():
            raise GearfaultError("No recording is in use; tick at least one in the table on the Data page.")
        return self.loaded.with_table(self.table[used].drop(columns=USE))


def workspace() -> Workspace | None:
    return st.session_state.get("workspace")


def load(dataset: Dataset) -> None:
    """Put a data set in use. Recordings that were there before keep what was typed for them."""
    table = _editable(dataset)
    if previous := workspace():
        before, after = _editable(previous.loaded), previous.table
        edited = (before != after) & (before.notna() | after.notna())
        rows = {identity: row for row, identity in enumerate(_identities(dataset))}
        for old, identity in enumerate(_identities(previous.loaded)):
            if identity in rows:
                for column in edited.columns[edited.iloc[old]].intersection(table.columns):
                    table.loc[rows[identity], column] = after.loc[old, column]
    st.session_state.workspace = Workspace(dataset, table)


def edit(current: Workspace, table: pd.DataFrame) -> Workspace:
    if not table.equals(current.table):
        st.session_state.workspace = Workspace(current.loaded, table, current.load_id)
    return st.session_state.workspace


def _editable(dataset: Dataset) -> pd.DataFrame:
    blanks = {"shaft_rpm": float("nan"), "machine": ""}
    table = dataset.table.assign(**{name: blank for name, blank in blanks.items() if name not in dataset.table})
    return table.assign(**{USE: True})[list(dict.fromkeys([USE, *table.columns]))]


def _identities(dataset: Dataset) -> list[str]:
    return [r.digests[name] for r, name in zip(dataset.recordings, dataset.table["channel"], strict=True)]
