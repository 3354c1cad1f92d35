"""An .xlsx workbook as CSV text, so that one reader serves both and a row's number is its line."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable
from datetime import datetime

from tipoff.errors import TipoffError

ZIP_START = b"PK\x03\x04"


def is_workbook(content: bytes) -> bool:
    return content.startswith(ZIP_START)


def read_tabs(content: bytes, name: str, most_bytes: int) -> dict[str, str]:
    """Each visible tab that holds anything, by its title. The one that was open when it was saved comes first."""
    from openpyxl import load_workbook  # only workbooks pay for this import

    too_large = TipoffError(f"{name} is larger than {most_bytes // 1_000_000} MB when it is unpacked.")
    texts, room = {}, most_bytes
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > most_bytes:
            raise too_large
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            for tab in sorted(book.worksheets, key=lambda tab: tab is not book.active):
                if tab.sheet_state == "visible":
                    tab.reset_dimensions()  # some programs declare too small a range
                    rows = []
                    for row in tab.values:
                        rows.append(_cells(row))
                        if (room := room - 1 - len(row) - sum(map(len, rows[-1]))) < 0:
                            raise too_large
                    texts[tab.title] = _csv(rows)
    except TipoffError:
        raise
    except Exception as error:  # a damaged workbook fails in the zip, XML or spreadsheet layer, each in its own way
        raise TipoffError(f"{name} is not a whole .xlsx workbook. Save it again, as .xlsx or as CSV.") from error
    if not any(texts.values()):
        raise TipoffError(f"{name} is empty.")
    return {title: text for title, text in texts.items() if text}


def _cells(row: Iterable[object]) -> list[str]:
    cells = [_text(value) for value in row]
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _text(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.15g}"  # all the digits that a spreadsheet shows
        return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.125 must not look like 1,125
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _csv(rows: list[list[str]]) -> str:
    """The first rows, among which is the header, are made as wide as any: a note may stand beside the table."""
    width, text = max(map(len, rows), default=0), io.StringIO()
    padded = (row + [""] * (width - len(row)) if row and number < 100 else row for number, row in enumerate(rows))
    csv.writer(text, lineterminator="\n").writerows(padded)
    return text.getvalue().rstrip("\n")
