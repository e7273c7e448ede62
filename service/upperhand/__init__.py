"""An event-sourced contest server for tabletop role-playing."""

import pkgutil
import sys

from upperhand.compat.importing import OldNameFinder

# In a checkout the package lies in three folders.
__path__[:] = pkgutil.extend_path(__path__, __name__)
sys.meta_path.insert(0, OldNameFinder())
