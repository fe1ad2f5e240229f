from .errors import GearfaultError as GearfaultError
from .features.entropy import mfde as mfde
from .features.entropy import mpe as mpe
from .features.entropy import rcmfde as rcmfde
