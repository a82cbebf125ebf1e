"""The `uwcore` command: serve the app, or rebuild shipped models."""

import argparse
import fnmatch
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from uwcore import __version__, paths
from uwcore.errors import InputError
from uwcore.models.recipe import Recipe, Run
from uwcore.models.store import SUFFIX


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        options.command(options)
    except InputError as error:
        sys.exit(f"uwcore: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="uwcore", description="Serve Underwater Signal Lab.")
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--port", type=int, help="port to listen on (default: 8501, or the next free one)")
    parser.add_argument("--share", action="store_true", help="let other computers on the network connect")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(command=_serve)

    train = parser.add_subparsers(title="other commands").add_parser("train", help="rebuild shipped models")
    train.add_argument("models", nargs="*", help="names or patterns such as 'sparse-*'; none lists them")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--data", type=Path, help="folder of MNIST IDX files or of images")
    train.add_argument("--minutes", type=float, help="time budget per model (default: the full recipe)")
    train.add_argument("--out", type=Path, default=paths.MODELS, help="folder (default: the shipped models')")
    train.add_argument("--checkpoints", type=Path, default=Path("checkpoints"), help="folder to resume from")
    train.set_defaults(command=_train)
    return parser


def _serve(options: argparse.Namespace) -> None:
    from streamlit.web import cli

    flags = [f"--server.port={options.port}"] if options.port else []
    if options.share:
        flags.append("--server.address=0.0.0.0")
    if options.no_browser:
        flags.append("--server.headless=true")
    if options.share and options.no_browser:
        # Without a name to print, Streamlit would ask an outside service for this computer's public address.
        flags.append(f"--browser.serverAddress={socket.gethostname()}")
    cli.main(["run", str(paths.APP / "app.py"), *flags], prog_name="streamlit")


def _train(options: argparse.Namespace) -> None:
    from uwcore.enhancement.recipes import RECIPES as ENHANCEMENT
    from uwcore.sparse.recipes import RECIPES as SPARSE

    recipes = ENHANCEMENT | SPARSE
    if not options.models:
        print("\n".join(recipes))
    for pattern in options.models:
        if not fnmatch.filter(recipes, pattern):
            raise InputError(f"No model is called {pattern!r}. `uwcore train` lists them.")
    for name, recipe in recipes.items():
        if any(fnmatch.fnmatch(name, pattern) for pattern in options.models):
            _rebuild(name, recipe, options)


def _rebuild(name: str, recipe: Recipe, options: argparse.Namespace) -> None:
    checkpoint = options.checkpoints / f"{name}-seed-{options.seed}{SUFFIX}"
    budget_s = options.minutes * 60 if options.minutes else None
    with tqdm(desc=name, total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}") as bar:

        def monitor(share: float, loss: float) -> bool:
            bar.set_postfix_str(f"loss {loss:.3g}", refresh=False)
            bar.update(100 * share - bar.n)
            return True

        model = recipe(Run(options.seed, budget_s, checkpoint, options.data, monitor))
    model.save(options.out / (name + SUFFIX))
    checkpoint.unlink(missing_ok=True)
