import pytest
import torch
from stand_ins import no_initialisation, no_random_masks, predictable_dropout


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


def build(block_class, rng, d_model=6, n_heads=2, d_ff=5, dropout=0.0, **options):
    """A small block in eval mode, with a random value in every parameter."""
    return rng.fill(block_class(d_model, n_heads, d_ff, dropout), **options).eval()


def count_parameters(block_class):
    with no_initialisation():
        return sum(parameter.numel() for parameter in block_class().parameters())


def uneven_mask(rng, T):
    """A (T, T) mask that is neither symmetric nor causal; each row blocks some keys, not all."""
    mask = rng.mask(T, T)
    rows = torch.arange(T)
    mask[rows, (rows + 1) % T] = False
    mask[rows, rows - 1] = True
    mask[0, 0] = True
    return mask


def draw_mask(rng, rows, columns):
    """A random mask of any size that blocks no whole row."""
    return rng.mask(rows, columns).scatter(1, rng.integers(0, columns - 1, rows, 1), False)


class SelfAttentionBlockTests:
    """The tests that TransformerBlock and PostNormBlock share."""

    name: str

    @pytest.mark.parametrize(
        "B, T, D, N, d_ff", [(2, 3, 6, 3, 5), (4, 4, 4, 4, 4), edge(1, 1, 6, 1, 1)]
    )
    @no_random_masks()
    def test_values(self, student, rng, reference, B, T, D, N, d_ff):
        """Without a mask, every position sees every position."""
        block = build(getattr(student, self.name), rng, D, N, d_ff)
        reference.assert_match(output=block(rng.tensor(B, T, D, scale=2, shift=1)), axes="BTD")

    @pytest.mark.parametrize("B, T", [(1, 4), (3, 3)])
    @no_random_masks()
    def test_mask(self, student, rng, reference, B, T):
        """A query ignores the keys that are True in its row of attn_mask, for that call only."""
        block = build(getattr(student, self.name), rng)
        x = rng.tensor(B, T, 6)
        reference.assert_match(masked_output=block(x=x, attn_mask=uneven_mask(rng, T)), axes="BTD")
        with torch.no_grad():
            reference.assert_match(output_with_another_mask=block(x, uneven_mask(rng, T).T))
            reference.assert_match(output_without_a_mask=block(x))

    def test_dropout(self, student, rng, reference):
        """Dropout acts at the stated places and at the given rate, in training mode only."""
        block = build(getattr(student, self.name), rng, dropout=0.3)
        x = rng.tensor(2, 3, 6)
        with predictable_dropout():
            reference.assert_match(output_in_training=block.train()(x))
            reference.assert_match(output_in_eval=block.eval()(x), gradients=False)
            with torch.no_grad():
                reference.assert_match(
                    output_back_in_training=block.train()(x, uneven_mask(rng, 3))
                )

    def test_no_dropout(self, student, rng, reference):
        """With dropout = 0, nothing is dropped in training mode either."""
        block = build(getattr(student, self.name), rng, dropout=0.0).train()
        with predictable_dropout(), torch.no_grad():
            reference.assert_match(output_in_training=block(rng.tensor(1, 3, 6)))

    def test_defaults(self, student, rng, reference):
        """n_heads is 8 and dropout is 0.1 by default."""
        block = rng.fill(getattr(student, self.name)(d_model=16, d_ff=4))
        with predictable_dropout(), torch.no_grad():
            reference.assert_match(output_in_training=block(rng.tensor(1, 3, 16)))

    @pytest.mark.edge
    @no_random_masks()
    def test_small_input(self, student, rng, reference):
        """The norms and the GELU keep torch's default settings, which small values reveal."""
        block = build(getattr(student, self.name), rng, d_ff=12)
        x = rng.tensor(3, 4, 6, scale=3e-3)
        with torch.no_grad():
            reference.assert_match(output=block(x), axes="BTD", tolerance=5e-6)
            reference.assert_match(output_of_norm1=block.norm1(x), output_of_norm2=block.norm2(x))
            reference.assert_match(
                output_of_ffn=block.ffn(rng.tensor(8, 6, scale=2)), tolerance=2e-6
            )

    @no_random_masks()
    def test_float32(self, student, rng, reference):
        """A float32 block gives the right values in float32."""
        block = build(getattr(student, self.name), rng, dtype=torch.float32)
        x = rng.tensor(2, 3, 6, dtype=torch.float32)
        reference.assert_match(output=block(x, uneven_mask(rng, 3)), gradients=False)

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 block gives a float16 result."""
        block = build(getattr(student, self.name), rng, dropout=0.3, dtype=torch.float16).train()
        x = rng.tensor(2, 3, 6, dtype=torch.float16)
        reference.assert_form(output_without_a_mask=block(x))
        reference.assert_form(masked_output=block(x, uneven_mask(rng, 3)))

    @pytest.mark.edge
    @no_random_masks()
    def test_device(self, student, rng, reference, device):
        """A block that is moved to a device works there."""
        block = build(getattr(student, self.name), rng, device=device)
        x, mask = rng.tensor(2, 3, 6, device=device), uneven_mask(rng, 3).to(device)
        with torch.no_grad():
            reference.assert_match(output_without_a_mask=block(x))
            reference.assert_match(masked_output=block(x, mask))

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 5),
        N=(1, 3),
        d=(3, 5),
        masked=[False, True],
        scale=(0.5, 1.5),
        extremes=[
            {"B": 1, "T": 520, "N": 1, "masked": True},
            {"B": 70, "N": 12, "d": 1},
            {"T": 6, "masked": True, "scale": 500.0},
            {"T": 3, "scale": 0.0},
        ],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, T, N, d, masked, scale):
        """Any sizes and any scale of input work, with or without a mask."""
        block = build(getattr(student, self.name), rng, N * d, N, d_ff=T + 1)
        mask = draw_mask(rng, T, T) if masked else None
        output = block(rng.tensor(B, T, N * d, scale=scale), mask)
        reference.assert_match(output=output, axes="BTD", tolerance=1e-4)

    @pytest.mark.edge
    def test_plain_masks(self, student, rng, reference):
        """With a high dropout rate, masks of all the usual patterns work."""
        block = build(getattr(student, self.name), rng, dropout=0.95).train()
        x, full = rng.tensor(3, 2, 6).transpose(0, 1), torch.ones(3, 3, dtype=torch.bool)
        with predictable_dropout(), torch.no_grad():
            for mask in (~full, full.triu(1), full.tril(-1), full.triu(2), full.triu().tril()):
                reference.assert_match(output_in_training=block(x, mask))


@pytest.mark.exercise("TransformerBlock")
class TestTransformerBlock(SelfAttentionBlockTests):
    name = "TransformerBlock"

    @pytest.mark.example
    def test_example(self, student):
        """The default block has 3,152,384 parameters, and a block keeps its input's shape."""
        assert count_parameters(student.TransformerBlock) == 3_152_384
        assert student.TransformerBlock(8, 2, 32)(torch.ones(2, 3, 8)).shape == (2, 3, 8)


@pytest.mark.exercise("PostNormBlock")
class TestPostNormBlock(SelfAttentionBlockTests):
    name = "PostNormBlock"

    @pytest.mark.example
    def test_example(self, student):
        """The default block has 3,152,384 parameters, and a block keeps its input's shape."""
        assert count_parameters(student.PostNormBlock) == 3_152_384
        assert student.PostNormBlock(8, 2, 32)(torch.ones(2, 3, 8)).shape == (2, 3, 8)


def uneven_padding(B, S):
    """A (B, S) mask that differs from sample to sample, and is not always at a row's end."""
    return torch.tensor([[0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 0]], dtype=torch.bool)[:B, :S]


@pytest.mark.exercise("DecoderBlock")
class TestDecoderBlock:
    @pytest.mark.example
    def test_example(self, student):
        """The default block has 4,204,032 parameters, and a block keeps its input's shape."""
        assert count_parameters(student.DecoderBlock) == 4_204_032
        block = student.DecoderBlock(8, 2, 32)
        assert block(torch.ones(2, 3, 8), torch.ones(2, 5, 8)).shape == (2, 3, 8)

    @pytest.mark.parametrize(
        "B, T, S, D, N, d_ff", [(2, 4, 5, 6, 3, 7), (4, 4, 4, 4, 4, 4), edge(1, 1, 1, 6, 1, 1)]
    )
    @no_random_masks()
    def test_values(self, student, rng, reference, B, T, S, D, N, d_ff):
        """Each position sees itself, the earlier positions and the whole memory."""
        block = build(student.DecoderBlock, rng, D, N, d_ff)
        output = block(rng.tensor(B, T, D, scale=2, shift=1), rng.tensor(B, S, D, shift=1))
        reference.assert_match(output=output, axes="BTD")

    @pytest.mark.parametrize("B, T, S", [(2, 4, 3), (3, 3, 3)])
    @no_random_masks()
    def test_memory_padding(self, student, rng, reference, B, T, S):
        """Each sample ignores the positions of its memory that are True in memory_padding."""
        block = build(student.DecoderBlock, rng)
        x, memory = rng.tensor(B, T, 6), rng.tensor(B, S, 6)
        output = block(x=x, memory=memory, memory_padding=uneven_padding(B, S))
        reference.assert_match(output=output, axes="BTD")

    @no_random_masks()
    def test_several_calls(self, student, rng, reference):
        """One block serves sequences of any length, and keeps nothing from call to call."""
        block = build(student.DecoderBlock, rng)
        with torch.no_grad():
            for T, padding in [(3, uneven_padding(1, 3)), (5, None), (2, None)]:
                output = block(rng.tensor(1, T, 6), rng.tensor(1, 3, 6), padding)
                reference.assert_match(output=output, axes="BTD")

    @pytest.mark.edge
    @no_random_masks()
    def test_long_sequence(self, student, rng, reference):
        """The causal mask reaches as far as a sequence of 100 steps."""
        block = build(student.DecoderBlock, rng, n_heads=1)
        with torch.no_grad():
            output = block(rng.tensor(1, 100, 6), rng.tensor(1, 2, 6))
            reference.assert_match(every_ninth_output=output[:, ::9])

    def test_dropout(self, student, rng, reference):
        """Dropout acts at the stated places and at the given rate, in training mode only."""
        block = build(student.DecoderBlock, rng, dropout=0.3)
        x, memory = rng.tensor(2, 3, 6), rng.tensor(2, 4, 6)
        with predictable_dropout():
            reference.assert_match(output_in_training=block.train()(x, memory))
            reference.assert_match(output_in_eval=block.eval()(x, memory), gradients=False)
            with torch.no_grad():
                output = block.train()(x, memory, uneven_padding(2, 4))
                reference.assert_match(output_back_in_training=output)

    def test_no_dropout(self, student, rng, reference):
        """With dropout = 0, nothing is dropped in training mode either."""
        block = build(student.DecoderBlock, rng, dropout=0.0).train()
        x, memory = rng.tensor(1, 3, 6), rng.tensor(1, 2, 6)
        with predictable_dropout(), torch.no_grad():
            reference.assert_match(output_in_training=block(x, memory))

    def test_defaults(self, student, rng, reference):
        """n_heads is 8 and dropout is 0.1 by default."""
        block = rng.fill(student.DecoderBlock(d_model=16, d_ff=4))
        with predictable_dropout(), torch.no_grad():
            reference.assert_match(
                output_in_training=block(rng.tensor(1, 3, 16), rng.tensor(1, 2, 16))
            )

    @pytest.mark.edge
    @no_random_masks()
    def test_small_input(self, student, rng, reference):
        """The norms and the GELU keep torch's default settings, which small values reveal."""
        block = build(student.DecoderBlock, rng, d_ff=12)
        x = rng.tensor(3, 4, 6, scale=3e-3)
        with torch.no_grad():
            reference.assert_match(output=block(x, rng.tensor(3, 2, 6)), axes="BTD", tolerance=5e-6)
            reference.assert_match(
                output_of_norm1=block.norm1(x),
                output_of_norm2=block.norm2(x),
                output_of_norm3=block.norm3(x),
            )
            reference.assert_match(
                output_of_ffn=block.ffn(rng.tensor(8, 6, scale=2)), tolerance=2e-6
            )

    @no_random_masks()
    def test_float32(self, student, rng, reference):
        """A float32 block gives the right values in float32."""
        block = build(student.DecoderBlock, rng, dtype=torch.float32)
        x = rng.tensor(2, 3, 6, dtype=torch.float32)
        padded_at_the_start = uneven_padding(2, 4).flip(1)
        output = block(x, rng.tensor(2, 4, 6, dtype=torch.float32), padded_at_the_start)
        reference.assert_match(output=output, gradients=False)

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 block gives a float16 result."""
        block = build(student.DecoderBlock, rng, dropout=0.3, dtype=torch.float16).train()
        x, memory = (rng.tensor(2, length, 6, dtype=torch.float16) for length in (3, 4))
        reference.assert_form(output=block(x, memory, uneven_padding(2, 4)))

    @pytest.mark.edge
    @no_random_masks()
    def test_device(self, student, rng, reference, device):
        """The causal mask, like everything else, is on the input's device."""
        block = build(student.DecoderBlock, rng, device=device)
        x, memory = rng.tensor(2, 3, 6, device=device), rng.tensor(2, 4, 6, device=device)
        with torch.no_grad():
            reference.assert_match(output_without_padding=block(x, memory))
            reference.assert_match(
                output_with_padding=block(x, memory, uneven_padding(2, 4).to(device))
            )

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 5),
        S=(1, 5),
        N=(1, 3),
        padded=[False, True],
        scale=(0.5, 1.5),
        extremes=[
            {"T": 100, "padded": True},
            {"S": 1100, "padded": True},
            {"B": 70, "N": 9},
            {"T": 4, "S": 6, "padded": True, "scale": 1e5},
            {"S": 3, "scale": 0.0},
        ],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, T, S, N, padded, scale):
        """Any sizes and any scale of input work, with or without memory_padding."""
        block = build(student.DecoderBlock, rng, 3 * N, N, d_ff=T + 1)
        x, memory = (rng.tensor(B, length, 3 * N, scale=scale) for length in (T, S))
        output = block(x, memory, draw_mask(rng, B, S) if padded else None)
        reference.assert_match(output=output, axes="BTD", tolerance=1e-4)

    @pytest.mark.edge
    @no_random_masks()
    def test_huge_scores(self, student, rng, reference):
        """The first position sees only itself, however high the scores of the later ones are."""
        block = build(student.DecoderBlock, rng)
        with torch.no_grad():
            block.self_attn.in_proj_weight[:6] *= 1e7  # The queries.
            output = block(rng.tensor(4, 6, 6), rng.tensor(4, 2, 6))
            reference.assert_match(first_output=output[:, :1])
