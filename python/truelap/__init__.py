"""Records CUDA work from inside Python, and reads Truelap's captures."""

from truelap._capture import Capture, Report, open
from truelap._cells import running_shell
from truelap._command import Error
from truelap._notebook import load_ipython_extension
from truelap._recording import Recording, record

__all__ = ["Capture", "Error", "Recording", "Report", "load_ipython_extension", "open", "record"]

if _shell := running_shell():
    load_ipython_extension(_shell)
