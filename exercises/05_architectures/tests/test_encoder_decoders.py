import pytest
import torch
from tiny_models import (
    NARROWEST,
    TOLERANCE,
    Config,
    any_ids,
    config_for,
    draw_padding,
    fill,
    flags,
    token_ids,
    with_huge_scores,
)

NARROW = {"d_model": 4, "d_ff": 6, "eps": 0.05}
SHALLOW = {"n_layers": 1, "n_decoder_layers": 1}
# So few buckets that a text of six tokens reaches the last one.
FEW_BUCKETS = {"n_buckets": 8, "max_distance": 5}


def check_stacks(student, rng, reference, model, c, B, S, T, padded):
    """Check encode and decode, each on inputs of its own."""
    model, padding = rng.fill(model), draw_padding(rng, B, S) if padded else None
    memory = student.call(model.encode, any_ids(rng, c, B, S), padding)
    reference.assert_match(memory=memory, tolerance=TOLERANCE)
    logits = student.call(model.decode, any_ids(rng, c, B, T), rng.tensor(B, S, c.d_model), padding)
    reference.assert_match(logits=logits, tolerance=TOLERANCE, axes="BTV")


@pytest.mark.exercise("Bart")
class TestBart:
    @pytest.mark.example
    def test_example(self, student):
        """Each of two target tokens gets a logit for each of 11 words."""
        source, target = torch.tensor([[5, 3, 7, 2]]), torch.tensor([[2, 9]])
        assert student.Bart(Config(vocab_size=11))(source, target).shape == (1, 2, 11)

    def test_encode(self, student, rng, reference):
        """Source tokens see one another in both directions, but never the padding."""
        model = fill(rng, student.Bart(Config(n_positions=5, n_decoder_layers=1)))
        source = token_ids(rng, 3, 5)
        plain = student.call(model.encode, source)
        masked = student.call(model.encode, source, padding=flags("...## #..#. ....."))
        reference.assert_match(
            memory=plain, memory_with_padding=masked, tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.parametrize("T, picture", [(4, "...## #..#. ....."), (3, "..# #.# ...")])
    def test_decode(self, student, rng, reference, T, picture):
        """A target token sees the target up to itself, and all of the memory but its padding."""
        model, padding = fill(rng, student.Bart(Config(n_layers=1))), flags(picture)
        target, memory = token_ids(rng, 3, T), rng.tensor(*padding.shape, 8)
        logits = student.call(model.train(T > 3).decode, target, memory, padding)
        reference.assert_match(logits=logits, tolerance=TOLERANCE, axes="BTV")

    def test_whole_model(self, student, rng, reference):
        """Gradients flow from the logits through the decoder and the encoder."""
        model = fill(rng, student.Bart(Config(n_positions=4, **SHALLOW)))
        logits = model(token_ids(rng, 2, 3), token_ids(rng, 2, 4), flags("..# ..."))
        reference.assert_match(logits=logits, tolerance=TOLERANCE, axes="BTV")

    def test_several_calls(self, student, rng, reference):
        """In eval mode and float32, a call leaves nothing behind, and B, S and T may be 1."""
        c = Config(n_layers=1, n_decoder_layers=3, **NARROW)
        model = fill(rng, student.Bart(c), dtype=torch.float32).eval()
        first = model(token_ids(rng, 2, 2), token_ids(rng, 2, 2), flags(".# .."))
        second = model(token_ids(rng, 2, 2), token_ids(rng, 2, 5))
        single = model(token_ids(rng, 1, 1), token_ids(rng, 1, 1))
        reference.assert_match(
            first_logits=first,
            second_logits=second,
            third_logits=single,
            tolerance=TOLERANCE,
            gradients=False,
        )

    @pytest.mark.edge
    def test_huge_scores(self, student, rng, reference):
        """The padding and the future stay blocked however high their scores are."""
        model = with_huge_scores(fill(rng, student.Bart(Config(n_heads=4, **SHALLOW))))
        memory = student.call(model.encode, token_ids(rng, 3, 4), flags(".### #.## ###."))
        logits = student.call(model.decode, token_ids(rng, 4, 6), rng.tensor(4, 2, 8))
        reference.assert_match(
            memory=memory, first_token_logits=logits[:, :1], tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.edge
    def test_width_of_one(self, student, rng, reference):
        """The result keeps its last axis when that has size 1."""
        model = fill(rng, student.Bart(Config(**NARROWEST)))
        ids = torch.zeros(2, 3, dtype=torch.long)
        reference.assert_form(memory=student.call(model.encode, ids), logits=model(ids, ids))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 model gives float16 logits."""
        model = fill(rng, student.Bart(Config(**SHALLOW)), dtype=torch.float16)
        source, target = token_ids(rng, 2, 3), token_ids(rng, 2, 3)
        plain, masked = model(source, target), model(source, target, flags("..# ..."))
        reference.assert_form(logits=plain, logits_with_padding=masked)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The positions and the masks are on the input's device."""
        model = fill(rng, student.Bart(Config(**SHALLOW)), device=device)
        source, target = token_ids(rng, 2, 3, device), token_ids(rng, 2, 3, device)
        plain, masked = model(source, target), model(source, target, flags("..# ...", device))
        reference.assert_match(
            logits=plain, logits_with_padding=masked, tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.ranges(
        B=(1, 3),
        S=(1, 6),
        T=(1, 6),
        padded=[False, True],
        extremes=[{"B": 1, "S": 520, "T": 270, "padded": True}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, S, T, padded):
        """A source and a target of any lengths work, with or without padding."""
        c = config_for(max(S, T), **SHALLOW)
        check_stacks(student, rng, reference, student.Bart(c), c, B, S, T, padded)


@pytest.mark.exercise("relative_buckets")
class TestRelativeBuckets:
    @pytest.mark.example
    def test_example(self, student):
        """Near offsets have a bucket each, far ones share, and the future is in the upper half."""
        offsets = torch.tensor([-200, -20, -3, 0, 3, 20])
        buckets = student.relative_buckets(offsets, bidirectional=True)
        assert buckets.tolist() == [15, 10, 3, 0, 19, 26]

    @pytest.mark.parametrize("bidirectional", [True, False])
    def test_defaults(self, student, rng, reference, bidirectional):
        """By default there are 32 buckets, which grow wider up to a distance of 128."""
        distances = [*range(16), 17, 22, 23, 45, 46, 90, 91, 112, 113, 127, 129]
        distances += [2 * rng.integer(9, 60) + 1, rng.integer(200, 5000)]
        offsets = torch.tensor([[-n for n in distances], distances])
        reference.assert_match(buckets=student.relative_buckets(offsets, bidirectional))

    @pytest.mark.parametrize("bidirectional", [True, False])
    def test_other_sizes(self, student, rng, reference, bidirectional):
        """The number of buckets and the largest distance are the arguments'."""
        n_buckets, max_distance = 4 * rng.integer(2, 4), [11, 13, 17, 19][rng.integer(0, 3)]
        offsets = torch.tensor(rng.permutation(48)).reshape(2, 4, 6).transpose(1, 2) - 24
        buckets = student.relative_buckets(
            offsets, bidirectional, n_buckets=n_buckets, max_distance=max_distance
        )
        reference.assert_match(buckets=buckets)

    def test_long_range(self, student, rng, reference):
        """With a larger max_distance, the buckets still tell distances above 128 apart."""
        offsets = -torch.tensor([rng.integer(1, 15), 137, 200, 271, rng.integer(301, 900)])
        reference.assert_match(buckets=student.relative_buckets(offsets, False, max_distance=300))

    @pytest.mark.edge
    def test_one_offset(self, student, rng, reference):
        """A table of one offset keeps its shape, with as few as four buckets."""
        offsets = rng.integers(4, 12, 1, 1)  # Above every bucket, so never its own.
        reference.assert_match(buckets=student.relative_buckets(offsets, True, 4, 3))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The buckets are on the input's device."""
        offsets = torch.tensor([-rng.integer(9, 15), -2, 0, 3, rng.integer(33, 60)], device=device)
        reference.assert_match(
            two_way_buckets=student.relative_buckets(offsets, True),
            one_way_buckets=student.relative_buckets(offsets, False),
        )

    @pytest.mark.ranges(
        shape=[(4,), (3, 3), (2, 1, 5)],
        reach=(3, 40),
        bidirectional=[True, False],
        n_buckets=[8, 4, 20],
        max_distance=[11, 29, 101],  # Primes, so that no distance is on the edge of two buckets.
        extremes=[
            {"shape": (2000,), "reach": 300, "n_buckets": 64, "max_distance": 251},
            {"shape": (2000,), "reach": 1500, "n_buckets": 288, "max_distance": 1201},
            {"shape": (300,), "bidirectional": False, "reach": 30, "n_buckets": 20},
            {"shape": (20,), "reach": 100_000},
            {"shape": (20,), "bidirectional": False, "reach": 100_000},
            {"shape": (1,), "reach": 0},
        ],
    )
    def test_any_input(
        self, student, rng, reference, shape, reach, bidirectional, n_buckets, max_distance
    ):
        """Offsets of any shape and size work, with few buckets or many."""
        offsets = rng.integers(-reach, reach, *shape)
        offsets.view(-1)[0] = -reach
        buckets = student.relative_buckets(offsets, bidirectional, n_buckets, max_distance)
        reference.assert_match(buckets=buckets)


@pytest.mark.exercise("T5")
class TestT5:
    @pytest.mark.example
    def test_example(self, student):
        """Each of two target tokens gets a logit for each of 11 words."""
        source, target = torch.tensor([[5, 3, 7, 1]]), torch.tensor([[0, 9]])
        assert student.T5(Config(vocab_size=11))(source, target).shape == (1, 2, 11)

    def test_encode(self, student, rng, reference):
        """Every encoder block adds the bias of bidirectional buckets, and blocks the padding."""
        model = fill(rng, student.T5(Config(n_decoder_layers=1, **FEW_BUCKETS)))
        source = token_ids(rng, 3, 6)
        plain = student.call(model.encode, source)
        masked = student.call(model.encode, source, padding=flags("....## #..#.. ......"))
        reference.assert_match(
            memory=plain, memory_with_padding=masked, tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.parametrize("T, picture", [(6, "...## #..#. ....."), (3, "..# #.# ...")])
    def test_decode(self, student, rng, reference, T, picture):
        """Every decoder block is causal, adds the decoder's bias, and attends to the memory."""
        model, padding = fill(rng, student.T5(Config(n_layers=1, **FEW_BUCKETS))), flags(picture)
        target, memory = token_ids(rng, 3, T), rng.tensor(*padding.shape, 8)
        logits = student.call(model.train(T > 3).decode, target, memory, padding)
        reference.assert_match(logits=logits, tolerance=TOLERANCE, axes="BTV")

    def test_whole_model(self, student, rng, reference):
        """Gradients flow from the logits through both stacks and both bias tables."""
        model = fill(rng, student.T5(Config(n_heads=4, **SHALLOW, **FEW_BUCKETS)))
        logits = model(token_ids(rng, 2, 4), token_ids(rng, 2, 4), flags("...# ...."))
        reference.assert_match(logits=logits, tolerance=TOLERANCE, axes="BTV")

    def test_several_calls(self, student, rng, reference):
        """In eval mode and float32, a call leaves nothing behind, and B, S and T may be 1."""
        c = Config(n_layers=1, n_decoder_layers=3, n_heads=1, **NARROW)
        model = fill(rng, student.T5(c), dtype=torch.float32).eval()
        first = model(token_ids(rng, 2, 2), token_ids(rng, 2, 2), flags(".# .."))
        fill(rng, model, dtype=torch.float32)  # New weights, as after a training step.
        second = model(token_ids(rng, 2, 2), token_ids(rng, 2, 5))
        single = model(token_ids(rng, 1, 1), token_ids(rng, 1, 1))
        reference.assert_match(
            first_logits=first,
            second_logits=second,
            third_logits=single,
            tolerance=TOLERANCE,
            gradients=False,
        )

    @pytest.mark.edge
    def test_huge_scores(self, student, rng, reference):
        """The padding and the future stay blocked however high their scores are."""
        model = with_huge_scores(fill(rng, student.T5(Config(n_heads=4, **SHALLOW))))
        memory = student.call(model.encode, token_ids(rng, 3, 4), flags(".### #.## ###."))
        logits = student.call(model.decode, token_ids(rng, 4, 6), rng.tensor(4, 2, 8))
        reference.assert_match(
            memory=memory, first_token_logits=logits[:, :1], tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.edge
    def test_width_of_one(self, student, rng, reference):
        """The result keeps its last axis when that has size 1."""
        model = fill(rng, student.T5(Config(**NARROWEST)))
        ids = torch.zeros(2, 3, dtype=torch.long)
        reference.assert_form(memory=student.call(model.encode, ids), logits=model(ids, ids))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 model gives float16 logits."""
        model = fill(rng, student.T5(Config(**SHALLOW)), dtype=torch.float16)
        source, target = token_ids(rng, 2, 3), token_ids(rng, 2, 3)
        plain, masked = model(source, target), model(source, target, flags("..# ..."))
        reference.assert_form(logits=plain, logits_with_padding=masked)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The offsets and the masks are on the input's device."""
        model = fill(rng, student.T5(Config(**SHALLOW)), device=device)
        source, target = token_ids(rng, 2, 3, device), token_ids(rng, 2, 3, device)
        plain, masked = model(source, target), model(source, target, flags("..# ...", device))
        reference.assert_match(
            logits=plain, logits_with_padding=masked, tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.ranges(
        B=(1, 3),
        S=(1, 8),
        T=(1, 8),
        padded=[False, True],
        extremes=[{"B": 1, "S": 150, "T": 150, "padded": True}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, S, T, padded):
        """A source and a target of any lengths work, with or without padding."""
        # Primes, so that no distance is on the edge of two buckets.
        buckets = FEW_BUCKETS if max(S, T) < 100 else {"n_buckets": 40, "max_distance": 173}
        c = Config(**SHALLOW, **buckets)
        check_stacks(student, rng, reference, student.T5(c), c, B, S, T, padded)
