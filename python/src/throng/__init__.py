"""Find what is going on in a city from geotagged posts.

Each of Throng's file commands is a function. It takes paths or data frames, and its flags as keywords:

    result = throng.detect(frame, places=venues, since="7d")
    result.events   # a data frame
    result          # in a notebook, the report
"""

from importlib.metadata import version as _version

from ._commands import *  # noqa: F403
from ._errors import Note, OpenQuestionError, ThrongError, UnjudgedWarning, UsageError
from ._result import Result, Simulation

from . import _commands  # isort: skip

__version__ = _version("throng")
__all__ = ["Note", "OpenQuestionError", "Result", "Simulation", "ThrongError", "UnjudgedWarning", "UsageError"]
__all__ += _commands.__all__
