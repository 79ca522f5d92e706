"""The array types that vision passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""(height, width, 3) BGR or (height, width) grey; uint8 unless said otherwise."""

Pixels = NDArray[np.float64]
"""(..., 2) points in a picture. The centre of the top-left pixel is (0, 0)."""

Millimetres = NDArray[np.float64]
"""(..., 2) points on the table's plane."""
