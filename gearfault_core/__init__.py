"""Diagnose gearbox faults from vibration recordings.

The public names are listed in ``__init__.pyi`` and load on first use, so that a command which needs no
scikit-learn does not wait for it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
