"""The app as its visitors meet it."""

from benchmarks.app import classroom, responses, uploads
from benchmarks.harness import Benchmark

BENCHMARKS: dict[str, Benchmark] = {
    "speed-import": responses.imports,
    "speed-pages": responses.pages,
    "speed-uploads": uploads.sizes,
    "speed-class": classroom.thirty_visitors,
}
