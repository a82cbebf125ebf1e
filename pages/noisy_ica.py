"""Noisy ICA: cancel the noise, then separate the sources."""

from uwcore import ica
from uwcore.figures.ica.code import recording_script, scene_script
from uwcore.figures.ica.recording import recording_view
from uwcore.figures.ica.view import rival_of, scene_view
from uwcore.ica.comparison import compare, options_for
from uwcore.ui.ica.guide import GUIDE
from uwcore.ui.ica.settings import choose
from uwcore.ui.ica.studies import paper_studies
from uwcore.ui.page import Page

with Page(GUIDE, prefix="ica") as page:
    choices = choose(page)
    method, settings = choices.method, choices.settings
    if upload := choices.upload:
        options = options_for(method, settings)
        options |= {"references": upload.references, "sources": upload.sources, "method": method}
        analysis = page.compute(ica.analyse, [file.recording for file in upload.files], **options)
        view = recording_view(
            analysis,
            names=upload.names,
            settings=settings,
            start_s=upload.files[0].start_s,
            code=recording_script([file.code for file in upload.files], options),
            compute=page.compute,
        )
        page.show(view)
    else:
        comparison = page.compute(compare, page.compute(ica.simulate, **choices.scene), method, settings)
        studies = paper_studies(page, settings, choices.scene["seed"])
        code = scene_script(choices.scene, method, settings, comparison, rival_of(comparison))
        view = scene_view(comparison, studies=[study.tab() for study in studies], code=code)
        page.show(view, panels={study.title: study.panel for study in studies})
