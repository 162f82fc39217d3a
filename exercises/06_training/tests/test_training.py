"""Tests of training.py. `reference.assert_match` compares values, then gradients."""

import math

import pytest
import torch
from torch import nn

IGNORE = -100


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


def distinct_tokens(rng, B, T, device=None):
    """Ids that all differ, so that a slip by one place shows. 0 is a real token in row 0."""
    ids = [1 + i for i in rng.permutation(B * T + 20)[: B * T]]
    ids[1] = 0
    return torch.tensor(ids, device=device).reshape(B, T)


def draw_targets(rng, B, T, V, device=None):
    """Neighbours differ, and every id comes up if there is room."""
    order = rng.permutation(V)
    return torch.tensor([order[i % V] for i in range(B * T)], device=device).reshape(B, T)


def past(lengths, T, device=None):
    return torch.tensor([[t >= length for t in range(T)] for length in lengths], device=device)


class TinyModel(nn.Module):
    """A language model of 5 tokens whose logits, like a real one's, depend on its layers' modes."""

    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(5, 4)
        self.head = nn.Linear(4, 5)

    def forward(self, ids):
        x = self.embedding(ids).cumsum(dim=1).tanh()
        return self.head(x * (0.5 + self.training + self.head.training / 2))


def check_step(student, reference, model, optimizer, *args, **kwargs):
    loss, norm = student.train_step(model, optimizer, *args, **kwargs)
    reference.assert_match(loss=loss, norm=norm, **model.state_dict(), gradients=False)


def sgd(model, **options):
    return torch.optim.SGD(model.parameters(), lr=0.8, **options)


# Torch takes seconds to build its first optimizer. That must not count as your time.
sgd(TinyModel())


@pytest.mark.exercise("shift_labels")
class TestShiftLabels:
    @pytest.mark.example
    def test_example(self, student):
        """The sentence 5, 6, 7 with one step of padding has the targets 6, 7, IGNORE."""
        inputs, targets = student.shift_labels(torch.tensor([[5, 6, 7, 0]]), torch.tensor([3]))
        assert (inputs.tolist(), targets.tolist()) == ([[5, 6, 7]], [[6, 7, IGNORE]])

    @pytest.mark.parametrize("B, T", [(3, 5), edge(1, 2)])
    def test_no_padding(self, student, rng, reference, B, T):
        """Each target is the token after its input, in the same row."""
        inputs, targets = student.shift_labels(distinct_tokens(rng, B, T))
        reference.assert_match(targets=targets, inputs=inputs, axes="BT")

    @pytest.mark.parametrize(
        "T, lengths", [(6, [3, 6, 1, 5]), (4, [3, 4, 2]), edge(5, [3]), edge(2, [2, 1])]
    )
    def test_padding(self, student, rng, reference, T, lengths):
        """Targets that are padding become IGNORE, whatever id the padding holds."""
        tokens = distinct_tokens(rng, len(lengths), T).T.contiguous().T  # Not contiguous in memory.
        inputs, targets = student.shift_labels(tokens, lengths=torch.tensor(lengths))
        reference.assert_match(targets=targets, inputs=inputs, axes="BT")

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The results are on the device of tokens, with and without lengths."""
        tokens, lengths = distinct_tokens(rng, 2, 5, device), torch.tensor([3, 5], device=device)
        for given in (None, lengths):
            inputs, targets = student.shift_labels(tokens, given)
            reference.assert_match(targets=targets, inputs=inputs, axes="BT")

    @pytest.mark.ranges(
        B=(1, 4),
        T=(2, 7),
        V=[10, 2, 50_000_000],
        padded=[False, True],
        extremes=[{"T": 2100, "padded": True}, {"T": 2100}, {"B": 300, "T": 5, "padded": True}],
    )
    def test_any_input(self, student, rng, reference, B, T, V, padded):
        """Any sizes work, with or without lengths, and ids may repeat or be large."""
        lengths = rng.integers(max(1, T - 6), T, B) if padded else None
        inputs, targets = student.shift_labels(rng.integers(0, V - 1, B, T), lengths)
        reference.assert_match(targets=targets, inputs=inputs, axes="BT")

    @pytest.mark.edge
    def test_equal_lengths(self, student, rng, reference):
        """All the rows may have the same length, from 1 to T."""
        for length in (1, 3, 4):
            lengths = torch.tensor([length, length])
            inputs, targets = student.shift_labels(distinct_tokens(rng, 2, 4), lengths)
            reference.assert_match(targets=targets, inputs=inputs, axes="BT")


@pytest.mark.exercise("cross_entropy")
class TestCrossEntropy:
    @pytest.mark.example
    def test_example(self, student):
        """Targets of probability 0.5 and 0.25, and an ignored step, give the loss 1.04."""
        logits = torch.tensor([[[0.5, 0.5], [0.75, 0.25], [0.9, 0.1]]]).log()
        loss = student.cross_entropy(logits, torch.tensor([[0, 1, IGNORE]]))
        assert loss.item() == pytest.approx(1.04, abs=0.001)

    @pytest.mark.parametrize("B, T, V", [(2, 3, 5), (3, 3, 3)])
    def test_values(self, student, rng, reference, B, T, V):
        """The loss is the mean over all steps of -log(probability of the target)."""
        loss = student.cross_entropy(rng.tensor(B, T, V, scale=2), draw_targets(rng, B, T, V))
        reference.assert_match(loss=loss)

    @pytest.mark.edge
    def test_sizes_of_one(self, student, rng, reference):
        """One step of one sentence works, and so does a vocabulary of one token."""
        reference.assert_match(
            loss_for_one_step=student.cross_entropy(
                rng.tensor(1, 1, 6), draw_targets(rng, 1, 1, 6)
            ),
            loss_for_one_step_in_each_row=student.cross_entropy(
                rng.tensor(3, 1, 4), draw_targets(rng, 3, 1, 4)
            ),
            loss_for_one_token=student.cross_entropy(
                rng.tensor(2, 3, 1), draw_targets(rng, 2, 3, 1)
            ),
        )

    def test_padding(self, student, rng, reference):
        """Ignored steps add nothing, and every other step of the batch weighs the same."""
        targets = draw_targets(rng, 3, 4, 5).masked_fill(past([2, 4, 1], 4), IGNORE)
        reference.assert_match(loss=student.cross_entropy(rng.tensor(3, 4, 5, scale=2), targets))

    @pytest.mark.parametrize("ignore_index", [0, 2, -1])
    def test_ignore_index(self, student, rng, reference, ignore_index):
        """Any ignore_index works, even a token's id, anywhere in a row or filling a whole row."""
        targets = torch.tensor([[0, 2, 1, 3], [ignore_index] * 4, [3, ignore_index, 2, 0]])
        logits = rng.tensor(3, 4, 4, scale=2)
        reference.assert_match(
            loss=student.cross_entropy(logits, targets, ignore_index=ignore_index)
        )

    @pytest.mark.edge
    def test_not_contiguous(self, student, rng, reference):
        """Logits and targets need not be contiguous in memory."""
        logits, targets = rng.tensor(3, 2, 4).transpose(0, 1), draw_targets(rng, 3, 2, 4).T
        reference.assert_match(loss=student.cross_entropy(logits, targets))

    @pytest.mark.edge
    def test_large_logits(self, student, rng, reference):
        """Logits near +1000 and near -1000 in one batch give the right loss."""
        logits = rng.tensor(1, 2, 4) + torch.tensor([[[1000.0], [-1000.0]]])
        loss = student.cross_entropy(logits, draw_targets(rng, 1, 2, 4))
        reference.assert_match(loss=loss, tolerance=1e-3)

    @pytest.mark.edge
    def test_hopeless_target(self, student, rng, reference):
        """A target whose logit is 1000 below the best costs about 1000, and has a gradient."""
        logits = rng.tensor(1, 1, 3) - torch.tensor([0.0, 1000.0, 0.0])
        reference.assert_match(loss=student.cross_entropy(logits, torch.tensor([[1]])))

    @pytest.mark.edge
    def test_certain_target(self, student, rng, reference):
        """A step whose loss is 0 still counts in the mean."""
        logits = rng.tensor(1, 2, 3)
        logits[0, 0, 1], logits[0, 1, 2] = 60.0, -2.0
        reference.assert_match(loss=student.cross_entropy(logits, torch.tensor([[1, 2]])))

    @pytest.mark.edge
    def test_impossible_tokens(self, student, rng, reference):
        """Tokens other than the target may have the logit -inf."""
        logits = rng.tensor(1, 2, 4) - torch.tensor([math.inf, 0.0, 0.0, math.inf])
        reference.assert_match(loss=student.cross_entropy(logits, torch.tensor([[2, 1]])))

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The loss has the dtype of the logits."""
        logits, targets = rng.tensor(2, 3, 4), draw_targets(rng, 2, 3, 4)
        reference.assert_match(float32_loss=student.cross_entropy(logits.float(), targets))
        reference.assert_form(float16_loss=student.cross_entropy(logits.half(), targets))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The loss is on the device of the logits."""
        targets = draw_targets(rng, 2, 3, 4, device).masked_fill(past([2, 3], 3, device), IGNORE)
        reference.assert_match(
            loss=student.cross_entropy(rng.tensor(2, 3, 4, device=device), targets)
        )

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 5),
        V=(2, 7),
        ignore_index=[IGNORE, 0, -1],
        scale=(0.5, 3.5),
        extremes=[
            {"V": 4200},
            {"B": 1, "T": 1100},
            {"B": 70, "V": 5, "ignore_index": 4},
            {"T": 8, "V": 300, "ignore_index": 100},
            {"T": 4, "ignore_index": -1000},
            {"T": 4, "V": 6, "scale": 50.0},
            {"scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, B, T, V, ignore_index, scale):
        """Any sizes and any ignore_index work, wherever the ignored steps are."""
        targets = rng.integers(0, V - 1, B, T).masked_fill(rng.mask(B, T), ignore_index)
        targets[-1, -1] = (ignore_index + 1) % V  # At least one step counts.
        loss = student.cross_entropy(rng.tensor(B, T, V, scale=scale), targets, ignore_index)
        reference.assert_match(loss=loss, tolerance=2e-5 if scale < 10 else 1e-4)


@pytest.mark.exercise("train_step")
class TestTrainStep:
    @pytest.mark.example
    def test_example(self, student):
        """One step from zero weights has the loss 0.693 and the gradient norm 0.707."""
        model = nn.Embedding.from_pretrained(torch.zeros(2, 2), freeze=False)
        optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
        loss, norm = student.train_step(model, optimizer, torch.tensor([[0, 1]]), max_norm=1.0)
        assert [loss, norm] == pytest.approx([0.693, 0.707], abs=0.001)
        assert model.weight[0].tolist() == pytest.approx([-0.5, 0.5], abs=0.001)

    def test_small_gradient(self, student, rng, reference):
        """A gradient whose norm is below max_norm is used as it is."""
        model = rng.fill(TinyModel())
        check_step(student, reference, model, sgd(model), draw_targets(rng, 2, 4, 5), 50.0)

    def test_large_gradient(self, student, rng, reference):
        """A gradient whose norm is above max_norm is scaled down before the update."""
        model = rng.fill(TinyModel())
        check_step(student, reference, model, sgd(model), draw_targets(rng, 3, 3, 5), max_norm=0.05)

    def test_near_the_limit(self, student, rng, reference):
        """A gradient of norm about 0.7 is scaled for max_norm = 0.6, and left alone for 0.85."""
        for max_norm in (0.6, 0.85):
            model = rng.fill(nn.Embedding(2, 2), scale=0.03)
            check_step(student, reference, model, sgd(model), torch.tensor([[0, 1]]), max_norm)

    def test_parameter_groups(self, student, rng, reference):
        """One norm covers all parameters, even when the optimizer holds them in several groups."""
        model = rng.fill(TinyModel())
        optimizer = sgd(model.embedding)
        optimizer.add_param_group({"params": model.head.parameters()})
        check_step(student, reference, model, optimizer, draw_targets(rng, 2, 6, 5), 0.05)

    @pytest.mark.edge
    def test_tied_weights(self, student, rng, reference):
        """A parameter that two layers share counts once in the norm."""
        model = rng.fill(TinyModel())
        model.head.weight = model.embedding.weight
        check_step(student, reference, model, sgd(model), draw_targets(rng, 2, 3, 5), 0.05)

    def test_padding(self, student, rng, reference):
        """The model is not trained to guess padding."""
        model, tokens = rng.fill(TinyModel()), draw_targets(rng, 3, 4, 5)
        lengths = torch.tensor([2, 4, 1])
        check_step(student, reference, model, sgd(model), tokens, 50.0, lengths=lengths)

    def test_second_step(self, student, rng, reference):
        """A second step uses the optimizer's momentum, but not the first step's gradients."""
        model = rng.fill(TinyModel())
        optimizer = sgd(model, momentum=0.5)
        for B, T in [(2, 3), (1, 2)]:
            check_step(student, reference, model, optimizer, draw_targets(rng, B, T, 5), 50.0)

    def test_old_gradients(self, student, rng, reference):
        """Gradients that the parameters arrive with do not count."""
        model = rng.fill(TinyModel())
        model.head.bias.grad = rng.tensor(5)
        check_step(student, reference, model, sgd(model), draw_targets(rng, 2, 3, 5), 50.0)

    def test_after_evaluation(self, student, rng, reference):
        """A model that arrives in eval mode, wholly or in part, is run in training mode."""
        whole, partly = rng.fill(TinyModel()).eval(), rng.fill(TinyModel())
        partly.head.eval()
        nested = nn.Sequential(rng.fill(TinyModel())).eval()
        for model in (whole, partly, nested):
            check_step(student, reference, model, sgd(model), draw_targets(rng, 2, 3, 5), 50.0)

    @pytest.mark.edge
    def test_frozen_layer(self, student, rng, reference):
        """A frozen layer of a float32 model stays as it is, even if it has an old gradient."""
        for old_gradient in (None, rng.tensor(5, 4, dtype=torch.float32)):
            model = rng.fill(TinyModel(), dtype=torch.float32)
            model.embedding.requires_grad_(False).weight.grad = old_gradient
            check_step(student, reference, model, sgd(model), draw_targets(rng, 1, 3, 5), 0.05)

    @pytest.mark.edge
    def test_unused_parameter(self, student, rng, reference):
        """A parameter that the model does not use stays as it is, even with an old gradient."""
        for old_gradient in (None, rng.tensor(3)):
            model = rng.fill(TinyModel())
            model.spare = nn.Parameter(rng.tensor(3))
            model.spare.grad = old_gradient
            check_step(student, reference, model, sgd(model), draw_targets(rng, 2, 3, 5), 50.0)

    @pytest.mark.edge
    def test_zero_gradient(self, student, rng, reference):
        """With one token to choose from, loss and norm are 0, and the optimizer still steps."""
        model, steps = rng.fill(nn.Embedding(1, 1)), []
        optimizer = sgd(model)
        optimizer.register_step_post_hook(lambda *_: steps.append(1))
        check_step(student, reference, model, optimizer, draw_targets(rng, 2, 3, 1), 0.05)
        reference.assert_true(bool(steps), "The optimizer takes no step when the norm is 0.")

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """A model is trained on its own device."""
        model, tokens = rng.fill(TinyModel(), device=device), draw_targets(rng, 2, 3, 5, device)
        lengths = torch.tensor([2, 3], device=device)
        check_step(student, reference, model, sgd(model), tokens, 0.05, lengths)

    @pytest.mark.ranges(
        B=(1, 4),
        T=(2, 6),
        max_norm=[1000.0, 0.1],
        padded=[False, True],
        extremes=[{"B": 1, "T": 270}, {"B": 70, "padded": True}, {"max_norm": 0.002}],
    )
    def test_any_input(self, student, rng, reference, B, T, max_norm, padded):
        """Any batch works, with or without lengths and clipping, also with weight decay."""
        model, tokens, lengths = rng.fill(TinyModel()), rng.integers(0, 4, B, T), None
        if padded:
            lengths = rng.integers(1, T, B)
            lengths[-1] = max(2, T - 1)  # At least one target is real.
        optimizer = sgd(model, weight_decay=0.1)
        check_step(student, reference, model, optimizer, tokens, max_norm, lengths)

    @pytest.mark.edge
    def test_huge_loss(self, student, rng, reference):
        """A loss and a norm in the thousands are handled like any other."""
        for max_norm in (50.0, 1e6):
            model = rng.fill(nn.Sequential(nn.Embedding(2, 1), nn.Linear(1, 2)))
            with torch.no_grad():
                model[0].weight += 3000
                model[1].weight.copy_(torch.tensor([[1.0], [-1.0]]))
            check_step(student, reference, model, sgd(model), torch.tensor([[0, 1]]), max_norm)


@pytest.mark.exercise("learning_rate")
class TestLearningRate:
    @pytest.mark.example
    def test_example(self, student):
        """With 2 steps of warm-up out of 5, the rate goes 0, 0.5, 1, 0.75, 0.25, 0, 0."""
        rates = [student.learning_rate(step, 1.0, 2, 5) for step in range(7)]
        assert rates == pytest.approx([0.0, 0.5, 1.0, 0.75, 0.25, 0.0, 0.0], abs=1e-5)

    def test_warm_up(self, student, rng, reference):
        """The rate rises in a straight line from 0 to peak."""
        peak, warmup = rng.uniform(1.5, 3), rng.integer(5, 9)
        rates = [
            student.learning_rate(step, peak, warmup, 20) for step in (0, 1, warmup - 1, warmup)
        ]
        reference.assert_match(rates=rates)

    def test_decay(self, student, rng, reference):
        """After the warm-up the rate follows half a cosine wave down to 0."""
        peak, total = rng.uniform(1.5, 3), rng.integer(12, 20)
        rates = [student.learning_rate(step, peak, 3, total) for step in (4, 6, total - 1, total)]
        reference.assert_match(rates=rates)

    def test_floor(self, student, rng, reference):
        """The rate still rises from 0, but comes down only to floor."""
        peak, floor = rng.uniform(1.5, 3), rng.uniform(0.6, 0.9)
        rates = [
            student.learning_rate(step, peak, 5, 12, floor=floor) for step in (1, 5, 7, 11, 12)
        ]
        reference.assert_match(rates=rates)

    def test_after_the_end(self, student, rng, reference):
        """After total_steps the rate stays at floor."""
        peak, floor = rng.uniform(1.5, 3), rng.uniform(0.2, 0.4)
        rates = [student.learning_rate(step, peak, 2, 7, floor) for step in (8, 11, 1000)]
        reference.assert_match(rates=rates)

    @pytest.mark.edge
    def test_shortest_runs(self, student, rng, reference):
        """Without warm-up the rate starts at peak, and one step of warm-up or decay is enough."""
        peak = rng.uniform(1.5, 3)
        reference.assert_match(
            rates_without_warm_up=[student.learning_rate(step, peak, 0, 3) for step in range(3)],
            rates_for_one_step_each=[student.learning_rate(step, peak, 1, 2) for step in range(3)],
        )

    def test_real_sizes(self, student, rng, reference):
        """The small rates and long runs of real training come out right."""
        peak, steps = rng.uniform(2e-4, 6e-4), (700, rng.integer(10_000, 40_000), 55_000)
        rates = [student.learning_rate(step, peak, 2000, 60_000, peak / 10) for step in steps]
        reference.assert_match(rates=rates, tolerance=1e-4, relative=True)

    @pytest.mark.ranges(
        warmup=(0, 8),
        decay=(1, 9),
        peak=(0.5, 1.5),
        floor_share=[0.0, 0.25],
        extremes=[
            {"warmup": 100_001, "decay": 10_000_001},
            {"warmup": 900, "decay": 3},
            {"decay": 5, "peak": 1e-9},
            {"decay": 5, "peak": 1e-9, "floor_share": 0.25},
            {"peak": 300.0, "floor_share": 0.9},
            {"warmup": 4, "floor_share": 1.0},
        ],
    )
    def test_any_schedule(self, student, reference, warmup, decay, peak, floor_share):
        """Any schedule is right at its start, around its peak and around its end."""
        total, tolerance = warmup + decay, 2e-5 * min(peak, 1)
        steps = {0, 1, warmup // 2, warmup, warmup + 1, total - decay // 3, total, 2 * total + 1}
        for step in sorted(steps):
            rate = student.learning_rate(step, peak, warmup, total, floor_share * peak)
            reference.assert_match(rate=rate, tolerance=tolerance)
