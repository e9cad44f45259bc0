# ALIAS
from pokergrade.report.class_report import render_class_report as render_index

__all__ = ["render_index"]
