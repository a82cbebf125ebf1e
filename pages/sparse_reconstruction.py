"""Sparse Reconstruction: measure a little, and recover the whole."""

from functools import partial

from uwcore import sparse
from uwcore.figures.sparse.case import Case
from uwcore.figures.sparse.code import script
from uwcore.figures.sparse.view import INSIDE, comparison_view
from uwcore.ui.page import Page
from uwcore.ui.sparse.guide import GUIDE
from uwcore.ui.sparse.panels import own_model, thresholds, thresholds_panel, train_panel
from uwcore.ui.sparse.settings import choose

with Page(GUIDE, prefix="sparse") as page:
    settings = choose(page)
    source, model = settings.source, own_model(page, settings)
    comparison = page.compute(
        sparse.compare,
        source.values,
        rate=settings.rate,
        dataset=settings.dataset,
        is_table=source.is_table,
        snr_db=settings.snr_db,
        seed=settings.seed,
        model=model,
    )
    case = Case(
        comparison, source.subject, settings.why, source.is_table, settings.window, model, page.on_phone
    )
    view = comparison_view(
        case, thresholds=thresholds(page), code=script(case, source.code), compute=page.compute
    )
    page.show(
        view, panels={INSIDE: partial(thresholds_panel, page), "Train": partial(train_panel, page, settings)}
    )
