"""Results as files for people: a workbook to review, or a CSV to load elsewhere."""

from adapters.exports.destination import check_destination, write_report
from adapters.exports.workbook import write_workbook

__all__ = ["check_destination", "write_report", "write_workbook"]
