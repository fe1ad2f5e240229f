"""Lines that are a table in all but their punctuation."""

import re

from gearfault_core.io.text.source import Text

_NUMBER = rb"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"
_KEY = rb"[A-Za-z_]\w{0,30} ?[:=] ?"


def tidied(text: Text) -> Text:
    """Judged by the line in the middle. Most files need nothing, and are not copied."""
    for mend in (_unquote, _drop_arrow, _drop_keys, _drop_seconds):
        start = text.line_start(len(text) // 2)
        if len(line := text.utf8(start, min(text.line_end(start), start + 5000)).strip()) < 2000:
            text = mend(text, line) or text
    return text


def _unquote(text: Text, line: bytes) -> Text | None:
    """A spreadsheet that read each line as one cell saves it in quotes."""
    if not re.fullmatch(rb'"([^"]|"")*"', line) or not re.search(rb"[;\t]|,.*[,.]|\..*,", line):
        return None
    if re.fullmatch(rb'"[+-]?\d{1,3}(,\d{3})+\.\d*"|"[+-]?\d{1,3}(\.\d{3})+,\d*"', line):  # one number
        return None
    return Text(re.sub(rb'(?m)^"|"(?=\r?$)', b"", text.utf8()).replace(b'""', b'"'))


def _drop_arrow(text: Text, line: bytes) -> Text | None:
    """A serial monitor puts `10:15:20.000 -> ` before each line."""
    if not re.match(rb"[\d:.]+ -> ", line):
        return None
    separator = next((mark for mark in (b"\t", b";", b",") if mark in line), b" ")
    headed = re.sub(rb"(?m)^[\d:.]+ -> (?=[^\d\n]*$)", b"time" + separator, text.utf8())
    return Text(headed.replace(b" -> ", separator))


def _drop_keys(text: Text, line: bytes) -> Text | None:
    """`x:0.1,y:0.2` has its header in every line."""
    stamp, pair = rb"(?:[\d:.]+[,;\t ]+)?", _KEY + _NUMBER + rb"(?![\w.])[,;\t ]*"
    keys = re.findall(_KEY, line)
    if (
        not re.fullmatch(stamp + rb"(?:%s)+" % pair, line)
        or (body := text.utf8()).count(keys[-1]) < body.count(b"\n") / 2
    ):
        return None
    start = body.rfind(b"\n", 0, body.find(keys[-1])) + 1
    header = re.sub(rb" ?[:=] ?" + _NUMBER, b"", re.sub(rb"^[\d:.]+", b"time", line))
    return Text(body[:start] + header + b"\n" + re.sub(_KEY, b"", body[start:]))


def _drop_seconds(text: Text, line: bytes) -> Text | None:
    """MATLAB writes a timetable's times as `0.001 sec`."""
    if not re.match(_NUMBER + rb" sec[,;\t]", line):
        return None
    return Text(re.sub(rb"\A([A-Za-z]+)", rb"\1 (s)", re.sub(rb"(?<=\d) sec\b", b"", text.utf8())))
