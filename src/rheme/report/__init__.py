"""The HTML report: pages that need no network, for one text, many texts or an evaluation."""

from rheme.report.evaluation import evaluation_html
from rheme.report.pages import notebook_html, report_html

__all__ = ["evaluation_html", "notebook_html", "report_html"]
