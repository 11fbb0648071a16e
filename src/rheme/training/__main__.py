"""`python -m rheme.training PART DATA FOLDER`: one command for each shipped file."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rheme.extras import needs_extra


def main(
    part: Literal["parser", "links", "general", "essay", "fast", "roles", "graph"],
    data: Annotated[Path, Argument(help="The folder of unpacked corpora.", exists=True, file_okay=False)],
    folder: Annotated[Path, Argument(help="Takes the checkpoint and the result. A run resumes from it.")],
    steps: Annotated[int | None, Option(min=1, show_default="those of the shipped weights")] = None,
    seed: int = 0,
    commercial: Annotated[bool, Option("--commercial", help="Leave out GUM's non-commercial genres.")] = False,
    with_float: Annotated[bool, Option("--with-float", help="Also export in float, to FOLDER/float.")] = False,
) -> None:
    """Train a network and export it as ONNX into FOLDER, or fit a scorer as FOLDER/PART.json or FOLDER/PART."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rheme").setLevel(logging.INFO)
    folder.mkdir(parents=True, exist_ok=True)
    with needs_extra("networks", "making the shipped weights"):
        if part == "links":
            from rheme.training.links.recipe import make_links

            make_links(data, folder, steps, seed, with_float)
        elif part == "parser":
            from rheme.training.parser.recipe import make_parser

            make_parser(data, folder, steps, seed, commercial, with_float)
        elif part in ("roles", "graph"):
            from rheme.learning.storage import save_model
            from rheme.training.papers import RECIPES

            save_model(RECIPES[part](data), folder / part, with_networks=False)
        elif part == "essay":
            from rheme.training.formulas.essay import essay_weights
            from rheme.training.formulas.samples import save_formula

            save_formula(essay_weights(data), folder / "essay.json")
        elif part == "fast":
            from rheme.training.formulas.fast import fit_fast

            fit_fast(data, folder)
        else:
            from rheme.training.formulas.general import calibrate

            calibrate(data, folder)


if __name__ == "__main__":
    typer.run(main)
