import pytest
from streamlit.web import cli as streamlit_cli

from uwcore import cli, paths
from uwcore.models.store import SUFFIX, load_model, shipped


def test_every_shipped_model_has_a_recipe_and_a_record(capsys):
    cli.main(["train"])
    names = capsys.readouterr().out.split()
    assert sorted(names) == sorted(path.stem for path in paths.MODELS.glob(f"*{SUFFIX}"))
    assert all(shipped(name).settings and shipped(name).training_data for name in names)


def test_the_shipped_data_stays_under_40_mb():
    assert sum(path.stat().st_size for path in (paths.APP / "data").rglob("*")) < 40e6


def test_train_rebuilds_a_model(tmp_path):
    name = "enhancement-cdae"
    cli.main(["train", name, "--minutes=0.005", f"--out={tmp_path}", f"--checkpoints={tmp_path}"])
    assert [path.name for path in tmp_path.iterdir()] == [name + SUFFIX]
    assert load_model(tmp_path / (name + SUFFIX)).arrays.keys() == shipped(name).arrays.keys()


def test_an_unknown_model_is_named():
    with pytest.raises(SystemExit, match="No model is called 'nothing'"):
        cli.main(["train", "nothing"])


@pytest.mark.parametrize("share", [False, True])
def test_only_share_opens_the_server_to_the_network(share, monkeypatch):
    calls = []
    monkeypatch.setattr(streamlit_cli, "main", lambda arguments, prog_name: calls.append(arguments))
    cli.main(["--share"] * share)
    assert ("--server.address=0.0.0.0" in calls[0]) == share
