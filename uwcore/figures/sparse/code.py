"""The script that prints a view's numbers again."""

from uwcore.figures.sparse.case import Case


def script(case: Case, source: str) -> str:
    """`source` is the expression that gives the image or table."""
    result = case.comparison
    options = f"rate={result.rate}, dataset={result.dataset!r}" + ", is_table=True" * case.is_table
    if result.snr_db is not None:
        options += f", snr_db={result.snr_db}, seed={result.seed}"
    imports = ["from uwcore import sparse"]
    imports += [
        f"from uwcore.files import {name}" for name in ("read_image", "read_matrix") if f"{name}(" in source
    ]
    if case.model:
        imports.append("from uwcore.models.store import load_model")
        options += ", model=load_model('sparse-model.safetensors')"
    return "\n".join(
        [
            *imports,
            "",
            f"image = {source}",
            f"result = sparse.compare(image, {options})",
            "for method in result.estimates:",
            '    print(method, f"{result.estimates[method].psnr_db:.1f} dB")',
            'print(f"{result.measurement_count:,}", "measurements")',
        ]
    )
