"""Text in, text out: GPT-2 through your own tokenizer, model and beam search.

python labs/write_text.py "The best way to learn is"
python labs/write_text.py "Once upon a time" --beams 1 --tokens 30
"""

import argparse
import gc
import importlib
import sys
from itertools import zip_longest
from pathlib import Path
from types import ModuleType
from typing import Any

import labkit
import torch
from gpt2_tokens import Tokenizer
from labkit import _

# The files of the architectures assignment that this lab runs.
BORROWED = ["decoders.py", "parts.py", "labs/loading.py", "labs/published.py"]


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=_("Continue a text with your own code."))
    parser.add_argument(
        "prompt", nargs="?", default="The best way to learn is", help=_("a text in quotes")
    )
    parser.add_argument("--beams", type=int, default=3, help=_("the number of beams"))
    parser.add_argument("--tokens", type=int, default=15, help=_("the most tokens to write"))
    parser.add_argument("--weights", help=_("a name on the Hugging Face hub, or a folder"))
    parser.add_argument(
        "--architectures",
        type=Path,
        default=labkit.RELEASE.parent / "05_architectures",
        metavar="FOLDER",
        help=_("the folder of the assignment in which you wrote GPT"),
    )
    arguments = parser.parse_args()
    if min(arguments.beams, arguments.tokens) < 1:
        parser.error(_("--beams and --tokens must be at least 1."))
    try:
        arguments.prompt.encode("utf-8")
    except UnicodeEncodeError:
        parser.error(_("The prompt holds bytes that are not text. Type it again."))
    return arguments


def try_exercises() -> tuple[ModuleType, ModuleType]:
    """Import your files, and call each exercise once, so that an unfinished one is found early."""
    bpe, beams = labkit.load("bpe.py", "encode", "decode"), labkit.load("beams.py", "beam_search")
    bpe.decode(bpe.encode("ab", [(97, 98)]), [(97, 98)])
    beams.beam_search(lambda ids: [-0.5, -1.0], [0], 1, 1, 1)
    return bpe, beams


def borrow(folder: Path) -> None:
    """Make the architectures assignment importable, and check that its GPT is finished."""
    for file in BORROWED:
        if not (folder / file).is_file():
            message = _(
                "This lab needs your GPT from the architectures assignment, but {path} is missing. "
                "Name that assignment's folder with --architectures FOLDER."
            )
            sys.exit(message.format(path=folder / file))
    sys.path += [str(folder), str(folder / "labs")]
    # The borrowed loader's messages are translated in its own assignment.
    startup = importlib.import_module("_kit.startup")
    theirs, ours = (startup.read_spec(each)["catalogue"] for each in (folder, labkit.RELEASE))
    startup.speak(theirs | ours if ours else {})
    try:
        build({})(torch.tensor([[1, 2]]))
    except NotImplementedError:
        message = _("Finish {exercise} in {file} first: this lab runs on your code.")
        sys.exit(message.format(exercise="GPT", file=folder / "decoders.py"))


def build(sizes: dict[str, Any]) -> torch.nn.Module:
    decoders, parts = map(importlib.import_module, ["decoders", "parts"])
    if not hasattr(decoders, "GPT"):
        raise NotImplementedError
    return decoders.GPT(parts.Config(**sizes)).eval()


def agree(ours: list[int], theirs: list[int]) -> bool:
    """Say whether two lists of ids match, or where they part."""
    print(f"  {ours}")
    for i, (our_id, their_id) in enumerate(zip_longest(ours, theirs, fillvalue=_("nothing"))):
        if our_id != their_id:
            message = _("They part at position {i}: you have {ours}, and transformers {theirs}.")
            print(f"  {theirs} (transformers)")
            print("  " + message.format(i=i, ours=our_id, theirs=their_id))
            return False
    print("  " + _("They match transformers token for token ({n} in all).").format(n=len(ours)))
    return True


@torch.no_grad()
def main() -> None:
    arguments = read_arguments()
    bpe, beams = try_exercises()
    borrow(arguments.architectures.expanduser().resolve())
    transformers = labkit.require("transformers")
    labkit.require("regex")
    loading, family = importlib.import_module("loading"), importlib.import_module("published").GPT
    weights = arguments.weights or family.default_weights
    card = loading.fetch_card(family, weights)
    published = loading.fetch_preprocessor(family, weights)
    tokenizer = Tokenizer(bpe, published)

    print(_("The ids of the prompt, from your encode:"))
    prompt = tokenizer.encode(arguments.prompt)
    # If the prompt spells out the end token, that is ordinary text.
    expected = published.encode(
        arguments.prompt, add_special_tokens=False, split_special_tokens=True
    )
    if not agree(prompt, expected):
        sys.exit(_("Look at encode and merge_pair. Run pytest: it may show the fault."))
    prompt = prompt or [tokenizer.end]  # For GPT-2, a new text starts after the end of another.
    if len(prompt) + arguments.tokens > card.n_positions:
        message = _("The model holds {n} tokens. Shorten the prompt, or lower --tokens.")
        sys.exit(message.format(n=card.n_positions))

    theirs, ours = loading.fetch_model(family, weights), build(family.sizes(card))
    loading.load_strictly(ours, family.convert(theirs.state_dict(), card))

    def next_log_probs(ids: list[int]) -> list[float]:
        return ours(torch.tensor([ids]))[0, -1].log_softmax(dim=-1).tolist()

    print(_("The new ids, from your GPT and your beam_search:"), flush=True)
    gc.disable()  # Python would keep searching the many candidates for unused memory.
    tokens, score = beams.beam_search(
        next_log_probs, list(prompt), arguments.beams, arguments.tokens, tokenizer.end
    )
    gc.enable()
    theirs.generation_config = transformers.GenerationConfig(
        num_beams=arguments.beams,
        max_new_tokens=arguments.tokens,
        length_penalty=0.0,  # A score is the plain sum, as in your search.
        eos_token_id=tokenizer.end,
        pad_token_id=tokenizer.end,
    )
    x = torch.tensor([prompt])
    expected = theirs.generate(x, attention_mask=torch.ones_like(x))[0, len(prompt) :].tolist()
    if not agree(tokens, expected):
        if torch.allclose(ours(x), theirs(x).logits, atol=0.01):
            sys.exit(_("Your GPT is right on the prompt, so look at beam_search. Run pytest."))
        sys.exit(_("Your GPT gives other logits than transformers. Run pytest in its folder."))

    text = tokenizer.decode(prompt + tokens)
    print(_("The text, from your decode (score {score:.2f}):").format(score=score))
    print(f"\n{text}\n")
    wanted = published.backend_tokenizer.decode(prompt + tokens, skip_special_tokens=True)
    if text != wanted:
        message = _("transformers reads these ids as {text!r}. Look at decode.")
        sys.exit(message.format(text=wanted))


if __name__ == "__main__":
    labkit.run(main)
