"""Small feedforward networks that can be checked with a pencil."""

from fnn.api import mean_squared_error, train
from fnn.core.network import Network
from fnn.data.dataset import Dataset
from fnn.data.tables import read_table

__all__ = ["Dataset", "Network", "mean_squared_error", "read_table", "train"]
