import sys

from gearfault_core.cli import main

sys.exit(main())
