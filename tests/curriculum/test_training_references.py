"""The training references against torch, transformers and numbers worked out on paper."""

import copy

import pytest
import torch
import torch.nn.functional as F
import transformers
from torch import nn
from torch.testing import assert_close


@pytest.fixture
def training(solution):
    torch.manual_seed(0)
    return solution("training", "training.py")


@pytest.fixture
def decoding(solution):
    torch.manual_seed(0)
    return solution("training", "decoding.py")


class Logits(nn.Module):
    """A small GPT-2 that returns plain logits."""

    def __init__(self):
        super().__init__()
        sizes = {"vocab_size": 11, "n_positions": 16, "n_embd": 8, "n_layer": 1, "n_head": 2}
        config = transformers.GPT2Config(
            **sizes, initializer_range=1.0, bos_token_id=None, eos_token_id=None
        )
        self.gpt = transformers.GPT2LMHeadModel(config).double()

    def forward(self, ids):
        return self.gpt(ids).logits


@pytest.mark.parametrize("ignore_index", [-100, 0])
def test_cross_entropy_matches_torch(training, ignore_index):
    logits = (500 * torch.randn(3, 4, 5, dtype=torch.float64)).requires_grad_()
    targets = torch.randint(5, (3, 4))
    targets[1, 1:] = ignore_index
    ours = training.cross_entropy(logits, targets, ignore_index)
    theirs = F.cross_entropy(logits.mT, targets, ignore_index=ignore_index)
    assert_close(ours, theirs)
    assert_close(torch.autograd.grad(ours, logits), torch.autograd.grad(theirs, logits))


def test_shifted_loss_matches_transformers(training):
    model, tokens, lengths = Logits().eval(), torch.randint(11, (3, 6)), torch.tensor([4, 6, 1])
    labels = tokens.masked_fill(torch.arange(6) >= lengths[:, None], -100)
    inputs, targets = training.shift_labels(tokens, lengths)
    ours = training.cross_entropy(model(inputs), targets)
    assert ours.item() == pytest.approx(model.gpt(tokens, labels=labels).loss.item(), rel=1e-5)


@pytest.mark.parametrize("max_norm", [0.1, 100.0])
def test_train_step_matches_the_update_written_out(training, max_norm):
    model = nn.Sequential(nn.Embedding(5, 3), nn.Linear(3, 5)).double()
    before, tokens = copy.deepcopy(model), torch.randint(5, (2, 4))
    loss = F.cross_entropy(before(tokens[:, :-1]).mT, tokens[:, 1:])
    gradient = nn.utils.parameters_to_vector(torch.autograd.grad(loss, [*before.parameters()]))
    update = 0.5 * gradient * min(1, max_norm / gradient.norm())

    result = training.train_step(model, torch.optim.SGD(model.parameters(), 0.5), tokens, max_norm)

    assert result == pytest.approx((loss.item(), gradient.norm().item()))
    after, start = (nn.utils.parameters_to_vector(each.parameters()) for each in (model, before))
    assert_close(after, start - update, atol=1e-6, rtol=0)


def test_training_then_decoding_recites_a_sentence(training, decoding):
    model, sentence = Logits(), torch.tensor([[1, 5, 5, 2, 5, 7, 3]])
    optimizer = torch.optim.Adam(model.parameters())
    for step in range(150):
        optimizer.param_groups[0]["lr"] = training.learning_rate(step, 0.1, 10, 150)
        training.train_step(model, optimizer, sentence, 1.0)
    assert_close(decoding.greedy_decode(model, sentence[:, :1], 6), sentence)


@pytest.mark.parametrize("warmup_steps", [0, 1, 4])
def test_learning_rate_matches_transformers(training, warmup_steps):
    optimizer = torch.optim.SGD([nn.Parameter(torch.zeros(1))], lr=0.3)
    schedule = transformers.get_cosine_schedule_with_warmup(optimizer, warmup_steps, 10)
    for step in range(11):
        expected = schedule.get_last_lr()[0]
        assert training.learning_rate(step, 0.3, warmup_steps, 10) == pytest.approx(expected)
        optimizer.step()
        schedule.step()


def test_learning_rate_with_a_floor(training):
    rates = [training.learning_rate(step, 3.0, 2, 6, floor=1.0) for step in (1, 2, 4, 6, 9)]
    assert rates == pytest.approx([1.5, 3.0, 2.0, 1.0, 1.0])


def test_greedy_decode_matches_transformers(decoding):
    model, prompt = Logits(), torch.randint(11, (6, 3))
    unended = decoding.greedy_decode(model, prompt, 8)
    options = {"attention_mask": torch.ones_like(prompt), "max_new_tokens": 8, "do_sample": False}
    assert_close(unended, model.gpt.generate(prompt, **options))

    end = next(token for token in range(11) if 0 < (unended[:, 3:-1] == token).any(1).sum() < 6)
    theirs = model.gpt.generate(prompt, **options, eos_token_id=end, pad_token_id=end)
    assert_close(decoding.greedy_decode(model, prompt, 8, end_token=end), theirs)


@pytest.mark.parametrize("temperature, k, p", [(0.7, 5, 0.8), (2.0, 50, 0.3), (1.0, 1, 1.0)])
def test_next_token_probs_match_transformers(decoding, temperature, k, p):
    logits = scores = torch.randn(20, 12, dtype=torch.float64)
    for warper in (
        transformers.TemperatureLogitsWarper(temperature),
        transformers.TopKLogitsWarper(k),
        transformers.TopPLogitsWarper(p),
    ):
        scores = warper(None, scores)
    assert_close(decoding.next_token_probs(logits, temperature, k, p), scores.softmax(dim=-1))


@pytest.mark.parametrize(
    "options, expected",
    [
        ({"temperature": 0.5}, [0.094, 0.006, 0.847, 0.053]),
        ({"k": 3}, [0.211, 0, 0.632, 0.158]),
        ({"p": 0.7}, [0.25, 0, 0.75, 0]),
        ({"k": 2, "p": 0.7}, [0, 0, 1, 0]),
    ],
)
def test_the_handouts_table(decoding, options, expected):
    probs = decoding.next_token_probs(torch.tensor([[0.2, 0.05, 0.6, 0.15]]).log(), **options)
    assert probs[0].tolist() == pytest.approx(expected, abs=5e-4)


def test_sample_follows_each_row(decoding):
    probs = torch.tensor([[0.7, 0.0, 0.3], [0.1, 0.5, 0.4]])
    shares = F.one_hot(decoding.sample(probs, 40_000), 3).float().mean(dim=1)
    assert_close(shares, probs, atol=0.015, rtol=0)
