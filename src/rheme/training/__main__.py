"""`python -m rheme.training parser|links DATA FOLDER`: one command for each network."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rheme.analysis.networks import SHIPPED
from rheme.extras import needs_extra


def main(
    network: Literal["parser", "links"],
    data: Annotated[Path, Argument(help="The folder of unpacked corpora.", exists=True, file_okay=False)],
    folder: Annotated[Path, Argument(help="Takes the checkpoint and the result. A run resumes from it.")],
    steps: Annotated[int | None, Option(min=1, show_default="those of the shipped weights")] = None,
    seed: int = 0,
    from_shipped: Annotated[bool, Option("--from-shipped", help="Start from the shipped weights.")] = False,
    commercial: Annotated[bool, Option("--commercial", help="Leave out GUM's non-commercial genres.")] = False,
    with_float: Annotated[bool, Option("--with-float", help="Also export in float, to FOLDER/float.")] = False,
) -> None:
    """Train a network, and export it as int8 ONNX to FOLDER/parser or FOLDER/links."""
    if from_shipped and commercial:
        raise typer.BadParameter("the shipped weights learnt from the non-commercial genres; drop --from-shipped")
    with needs_extra("networks", "training a network"):
        import torch
        from tokenizers import Tokenizer
        from transformers import AutoModel

        from rheme.training import link_recipe, parser_recipe
        from rheme.training.export import export
        from rheme.training.loop import Schedule
        from rheme.training.restore import restore

    logging.basicConfig(format="%(message)s")
    logging.getLogger("rheme").setLevel(logging.INFO)
    recipe = parser_recipe if network == "parser" else link_recipe
    steps = steps or recipe.STEPS
    torch.manual_seed(seed)
    tokenizer = Tokenizer.from_pretrained(recipe.BASE)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    module = recipe.build(AutoModel.from_pretrained(recipe.BASE))
    if from_shipped:
        restore(module, SHIPPED / network)
    schedule = Schedule(steps, min(steps, 200), seed)
    trained = recipe.fit(module, tokenizer, data, folder / f"{network}-run", schedule, commercial)
    export(trained, tokenizer, folder / network)
    if with_float:
        export(trained, tokenizer, folder / "float" / network, int8=False)


if __name__ == "__main__":
    typer.run(main)
