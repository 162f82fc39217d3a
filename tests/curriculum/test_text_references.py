"""The text references against torch, transformers, tokenizers and exhaustive search."""

import itertools
import random

import pytest
import tokenizers
import torch
import transformers
from torch.testing import assert_close

TEXT = "the other theme, then  the 오늘 오후 회의는 오늘 오후에 🙂🙂🙂 aaaaaaa\n\tÉ"


@pytest.fixture
def bpe(solution):
    return solution("text", "bpe.py")


@pytest.fixture
def beam_search(solution):
    return solution("text", "beams.py").beam_search


def scrambled(seed):
    draw = random.Random(seed)
    return "".join(draw.choices(TEXT.split(" ") + list(TEXT), k=20))


@pytest.mark.parametrize("n_merges", [0, 1, 20, 1000])
def test_any_text_comes_back(bpe, n_merges):
    merges = bpe.train_bpe(TEXT, n_merges)
    for text in ["", TEXT, "뷁\x00\U0010ffff", *map(scrambled, range(20))]:
        assert bpe.decode(bpe.encode(text, merges), merges) == text


def test_training_to_the_end_leaves_one_token(bpe):
    merges = bpe.train_bpe(TEXT, 1000)
    assert bpe.encode(TEXT, merges) == [255 + len(merges)]


def test_encode_equals_the_tokenizers_library(bpe):
    merges, names = bpe.train_bpe(TEXT, 30), [chr(byte) for byte in range(256)]
    for left, right in merges:
        names.append(names[left] + names[right])
    vocabulary = {name: token for token, name in enumerate(names)}
    oracle = tokenizers.models.BPE(vocabulary, [(names[a], names[b]) for a, b in merges])
    for text in map(scrambled, range(50)):
        expected = oracle.tokenize(text.encode().decode("latin-1"))
        assert bpe.encode(text, merges) == [token.id for token in expected]


def test_a_cut_letter_becomes_one_replacement_character(bpe):
    assert bpe.decode(bpe.encode("오늘", [])[:-1], []) == "오\ufffd"


@pytest.mark.parametrize("options", [{}, {"betas": (0.5, 0.8), "eps": 0.1, "weight_decay": 0.3}])
def test_adamw_step_equals_torch(solution, options):
    adamw_step = solution("text", "adamw.py").adamw_step
    torch.manual_seed(0)
    theirs = torch.randn(3, 4, dtype=torch.float64, requires_grad=True)
    ours = theirs.detach().clone().requires_grad_()
    m, v = torch.zeros_like(ours), torch.zeros_like(ours)
    optimizer = torch.optim.AdamW([theirs], lr=0.05, **options)
    for step in range(1, 30):
        theirs.grad = torch.randn_like(theirs) * 10.0 ** -(step % 10)
        adamw_step(ours, theirs.grad, m, v, step, 0.05, **options)
        optimizer.step()
        state = optimizer.state[theirs]
        assert_close((ours, m, v), (theirs, state["exp_avg"], state["exp_avg_sq"]))


@pytest.mark.parametrize("seed", range(10))
def test_enough_beams_find_the_likeliest_text(beam_search, seed):
    def next_log_probs(ids):
        draw = random.Random(f"{seed} {ids}")
        return torch.tensor([draw.gauss(mean, 2) for mean in (-3, 0, 0)]).log_softmax(0).tolist()

    def score(tokens):
        return sum(next_log_probs([1, *tokens[:i]])[token] for i, token in enumerate(tokens))

    texts = [t[: t.index(0) + 1] if 0 in t else t for t in itertools.product(range(3), repeat=4)]
    best = max(texts, key=score)
    assert beam_search(next_log_probs, [1], 81, 4, 0) == (list(best), pytest.approx(score(best)))


@pytest.mark.parametrize("n_beams", [1, 2, 4])
@torch.no_grad()
def test_beam_search_equals_transformers(beam_search, n_beams):
    torch.manual_seed(0)
    sizes = {"vocab_size": 11, "n_positions": 16, "n_embd": 16, "n_layer": 1, "n_head": 2}
    card = transformers.GPT2Config(**sizes, initializer_range=0.6, tie_word_embeddings=False)
    model, lengths = transformers.GPT2LMHeadModel(card).eval(), set()

    def next_log_probs(ids):
        return model(torch.tensor([ids])).logits[0, -1].log_softmax(-1).tolist()

    for end, x in itertools.product(range(11), torch.randint(11, (3, 1, 3))):
        options = {"num_beams": n_beams, "max_new_tokens": 6, "length_penalty": 0.0}
        expected = model.generate(
            x, attention_mask=torch.ones_like(x), eos_token_id=end, pad_token_id=end, **options
        )
        tokens, _score = beam_search(next_log_probs, x[0].tolist(), n_beams, 6, end)
        assert tokens == expected[0, 3:].tolist()
        lengths.add(len(tokens))
    assert {1, 6} < lengths


def test_the_classifier_is_right_on_messages_that_it_has_not_seen(course, solution, tmp_path):
    data = course.assignment("text").exercises_dir / "data" / "messages.txt"
    lines = data.read_text(encoding="utf-8").splitlines()
    assert len(set(lines)) == len(lines) == 560
    (tmp_path / "train.txt").write_text("\n".join(lines[:420]), encoding="utf-8")
    classify = solution("text", "classifier.py").train_classifier(str(tmp_path / "train.txt"))
    held_out = [line.split("\t") for line in lines[420:]]
    assert sum(classify(message) == label for label, message in held_out) > 0.95 * len(held_out)
