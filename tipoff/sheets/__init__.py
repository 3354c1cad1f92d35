"""The one reader of the CSV files that users bring, and the one writer of those they take away."""

from tipoff.sheets.reading import NoRowsError, Sheet, parse_sheet, read_sheet
from tipoff.sheets.writing import sheet_text, write_sheet

__all__ = ["NoRowsError", "Sheet", "parse_sheet", "read_sheet", "sheet_text", "write_sheet"]
