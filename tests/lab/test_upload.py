from fnn.data.tables import Layout
from fnn.lab.work import upload


def uploaded(rows):
    lines = "".join(f"{n % 7},{n % 11},{'ab'[n % 2]}\n" for n in range(rows))
    one = upload.Upload("t.csv", lines.encode(), True, Layout())
    one.read()
    return one


def test_large_tables_share_the_servers_room_and_give_it_back(monkeypatch):
    monkeypatch.setattr(upload, "LARGE_TABLE_CELLS", 100)
    monkeypatch.setattr(upload, "SERVER_CELLS", 500)
    first = uploaded(100)
    assert first.table
    assert "no room" in uploaded(100).refusal
    assert uploaded(30).table
    first.read(header=False)
    assert first.table
    del first
    assert uploaded(100).table
