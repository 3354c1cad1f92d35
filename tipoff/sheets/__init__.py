"""The one reader of the CSV and .xlsx files that users bring, and the one writer of those they take away."""

from tipoff.sheets.reading import SHEET_SUFFIXES, NoRowsError, parse_sheet, read_sheet
from tipoff.sheets.sheet import Sheet, heading_key
from tipoff.sheets.writing import sheet_text, write_sheet

__all__ = [
    "SHEET_SUFFIXES",
    "NoRowsError",
    "Sheet",
    "heading_key",
    "parse_sheet",
    "read_sheet",
    "sheet_text",
    "write_sheet",
]
