import numpy as np
import pandas as pd
import pytest

from fnn.data.compact import CompactRows
from fnn.data.sources import from_frame
from fnn.data.tables import Choice
from fnn.lab.work import room
from fnn.lab.work.work import Work
from tests.support.cases import penguins, table_run


def student_with(rows, work=None):
    """One text column, which becomes 20 nodes."""
    frame = pd.DataFrame({"town": [f"t{n % 20}" for n in range(rows)], "y": np.arange(rows) / 7})
    work = work or Work()
    work.page("Page", table_run(penguins()))
    work.train_on("Page", from_frame("T", frame, Choice(("town",), "y", False), uploaded=True))
    return work


def test_large_tables_share_the_servers_room_by_their_nodes_and_give_it_back(monkeypatch):
    monkeypatch.setattr(room, "_HELD", type(room._HELD)())
    monkeypatch.setattr(room, "SERVER_BYTES", 1_500_000)
    first = student_with(5000)
    with pytest.raises(ValueError, match="no room"):
        student_with(5000)
    student_with(100)
    student_with(5001, first)
    del first
    student_with(5000)


@pytest.mark.parametrize(("value", "size"), [(-0.0, 2), (99, 2), (70_001, 4), (0.1, 8), (1e300, 8)])
def test_rows_are_held_in_the_least_room_that_is_exact(value, size):
    rows = CompactRows([[1, value]])
    assert (rows.nbytes, rows[:].tobytes()) == (2 * size, np.array([1, value], float).tobytes())
