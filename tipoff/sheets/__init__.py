"""The one reader of the CSV files that users bring, and the one writer of those they take away."""

from tipoff.sheets.reading import Sheet, parse_sheet, read_sheet
from tipoff.sheets.writing import sheet_text, write_sheet

__all__ = ["Sheet", "parse_sheet", "read_sheet", "sheet_text", "write_sheet"]
