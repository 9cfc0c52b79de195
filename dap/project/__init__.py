"""Every setting, typed and checked once. Flags, a plan's keys and Python's arguments are all made from these fields."""

from dap.project.evidence import EvidenceSettings
from dap.project.prices import Prices, Question, Stakes
from dap.project.project import Line, Project, Purchase
from dap.project.system import SystemSettings
from dap.project.text import Reading, Source

__all__ = [
    "EvidenceSettings",
    "Line",
    "Prices",
    "Project",
    "Purchase",
    "Question",
    "Reading",
    "Source",
    "Stakes",
    "SystemSettings",
]
