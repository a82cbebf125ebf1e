import threading

from uwcore.ui import visitor
from uwcore.ui.results import RESULTS


def test_what_a_visitor_brought_is_freed_after_leaving(monkeypatch):
    monkeypatch.setattr(visitor, "GRACE_S", 0)
    guest = visitor.Visitor()
    assert guest.owner is None
    upload = guest.folder / "upload"
    upload.write_bytes(b"private")
    guest.store["model"] = object()
    RESULTS.get(guest.owner, "call", lambda: "private")
    guest.disconnected()
    guest._countdown.join()
    assert not upload.parent.exists()
    assert not guest.store
    assert RESULTS.get(guest.owner, "call", lambda: "gone") == "gone"


def test_a_dropped_connection_loses_nothing(monkeypatch):
    monkeypatch.setattr(visitor, "GRACE_S", threading.TIMEOUT_MAX / 2)
    guest = visitor.Visitor()
    folder = guest.folder
    guest.disconnected()
    guest.connected()
    guest._countdown.join()
    assert folder.exists()
    assert not guest.left
    guest.leave()
