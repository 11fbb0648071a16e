"""The HTML report: pages that need no network, for one text, many texts or an evaluation."""

from rheme.report.pages import notebook_html, report_html

__all__ = ["notebook_html", "report_html"]
