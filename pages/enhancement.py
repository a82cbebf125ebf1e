"""Enhancement: find a pulse in a recording, and strip away the noise and the echoes."""

from functools import partial

from uwcore.enhancement import compare
from uwcore.figures.enhancement.view import view
from uwcore.ui.enhancement.guide import GUIDE
from uwcore.ui.enhancement.settings import read_request
from uwcore.ui.enhancement.train import train_panel
from uwcore.ui.page import Page

with Page(GUIDE, prefix="enh") as page:
    request = read_request(page)
    comparison = page.compute(
        compare,
        request.source,
        pulse=request.pulse,
        method=request.method,
        model=request.model,
        **request.search,
    )
    page.show(view(comparison, request, page.compute), panels={"Train": partial(train_panel, page, request)})
