from importlib import import_module

from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins


def test_turning_away_another_sites_page_contacts_nothing(monkeypatch):
    import_module("uwcore.ui.server")
    asked = []
    monkeypatch.setattr("requests.get", lambda url, **options: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    assert not is_url_from_allowed_origins("https://elsewhere.invalid")
    assert asked == []
