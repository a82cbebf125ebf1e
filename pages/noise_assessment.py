"""Noise Assessment: does a ship sound different, and what changed?"""

from uwcore.figures.assessment.view import assessment_view
from uwcore.ui.assessment.guide import GUIDE
from uwcore.ui.assessment.settings import gather
from uwcore.ui.page import Page

with Page(GUIDE, prefix="noise") as page:
    page.show(assessment_view(gather(page), page.compute))
