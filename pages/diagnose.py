from functools import partial

import streamlit as st

from gearfault_core.diagnosis.model import UNKNOWN, Diagnosis, Model
from gearfault_core.diagnosis.model_file import model_bytes, parse_model
from gearfault_core.diagnosis.training import train
from gearfault_core.errors import listing
from gearfault_core.io.files import naming
from gearfault_core.io.options import RATE_RANGE_HZ, ReadOptions
from gearfault_core.io.uploads import dataset_from_uploads
from gearfault_core.plots.verdicts import timeline_figure
from pages._ui import settings, show, widgets
from pages._ui.cached import remembered


def trained() -> Model | None:
    chosen = settings.analysis()
    with st.container(horizontal=True):
        method = settings.named_method(chosen, settings.fitting_method(chosen))
        columns = [name for name in chosen.dataset.grouping_columns if name != chosen.label]
        hint = "Validation holds out its values. By default: machine, speed, load or recording."
        column = st.selectbox(
            "What will differ in use",
            columns,
            None,
            key="differs",
            help=hint,
            placeholder="Automatic",
            persist_state="session",
        )
    key = (chosen.digest, method, column)
    if not widgets.started("Train", "train", key):
        return None
    work = partial(train, window=chosen.window, label=chosen.label, hold_out=column, progress=show.progress)
    return remembered("trained", key, partial(work, chosen.dataset, method))


def uploaded() -> Model | None:
    for key, (name, data) in widgets.kept_uploads("A model file", "model", many=False).items():
        with naming(name):
            return remembered("opened", key, partial(parse_model, data))
    return None


def describe(model: Model) -> None:
    about = model.about
    trained_on = f"{about['method']}, trained on {about['data']}, for {listing(model.classes, 12)}."
    validation = f"Validation on {about['validation']} scored {about['validation_accuracy']:.1%}."
    st.markdown(show.safe(f"{trained_on} {about['reason'] or validation}"))
    show.warnings(about["warnings"])
    st.download_button(
        "Download the model",
        partial(model_bytes, model),
        "model.gearfault",
        on_click="ignore",
        icon=":material/download:",
    )


def diagnose(model: Model) -> Diagnosis | None:
    files = widgets.kept_uploads("Recordings, or a zip of them", "new", many=True)
    with st.container(horizontal=True):
        rate_hz = widgets.number("Sample rate (Hz)", "new-rate", None, *RATE_RANGE_HZ, "If the files do not say.")
        rpm = widgets.number("Shaft speed (rpm)", "new-rpm", None, 0.001, 1e7, "If no manifest says.")
        channel = st.text_input(
            "Channel",
            key="new-channel",
            help="If it is named differently now.",
            placeholder="As trained",
            persist_state="session",
        )

    def work() -> Diagnosis:
        options = ReadOptions(shape="features" if model.inputs.feature_names else None)
        data = dataset_from_uploads(files.values(), lambda _: options, progress=show.progress)
        data = data.with_blanks_filled("sample_rate_hz", rate_hz).with_blanks_filled("shaft_rpm", rpm)
        return model.diagnose(data.with_column("channel", channel) if channel else data, progress=show.progress)

    return remembered("diagnosis", (model, *files, rate_hz, rpm, channel), work) if files else None


def verdicts(result: Diagnosis) -> None:
    table = result.recordings
    st.subheader("Verdicts")
    st.caption(
        "Confidence is how often such a verdict was right in validation, and holds only for recordings like those. "
        f"One with a novelty above 1 is {UNKNOWN}: further from every class than any recording in validation."
    )
    show.table(table)
    show.warnings(result.warnings)
    show.download("Download the verdicts", table.copy, "verdicts.csv")
    st.subheader("Along time")
    row = st.selectbox("Recording", table.index[table["windows"] > 0], format_func=table["path"].get)
    if table["verdict"][row] == UNKNOWN:
        st.caption("This recording is like no class, so the lines show only which is least unlike it.")
    show.chart(timeline_figure(result, row), "timeline")


st.title("Diagnose")
with show.refusals():
    sources = {"Train on the data in use": trained, "Open a saved model": uploaded}
    if in_use := sources[widgets.segments("Model", list(sources), "model-source")]():
        describe(in_use)
        st.subheader("New recordings")
        if diagnosis := diagnose(in_use):
            verdicts(diagnosis)
