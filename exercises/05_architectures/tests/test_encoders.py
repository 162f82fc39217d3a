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


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


@pytest.mark.exercise("Bert")
class TestBert:
    @pytest.mark.example
    def test_example(self, student):
        """Three tokens give three states of width 8."""
        model = student.Bert(Config(d_model=8))
        states = model(torch.tensor([[5, 3, 0]]), padding=torch.tensor([[False, False, True]]))
        assert states.shape == (1, 3, 8)

    def test_ids_alone(self, student, rng, reference):
        """With ids alone every token sees every other, and is in segment 0."""
        model = fill(rng, student.Bert(Config()))
        reference.assert_match(states=model(token_ids(rng, 3, 5)), tolerance=TOLERANCE)

    @pytest.mark.parametrize("picture", ["...## #..#. .....", "..# #.# ...", ".# .."])
    def test_padding(self, student, rng, reference, picture):
        """No query in any block attends to a padded token, wherever the padding is."""
        model, padding = fill(rng, student.Bert(Config())), flags(picture)
        states = model(token_ids(rng, *padding.shape), padding)
        reference.assert_match(states=states, padded=padding.any(dim=1), tolerance=TOLERANCE)

    def test_segments(self, student, rng, reference):
        """Each token gets its own segment's embedding, and every position can be used."""
        c = Config(n_positions=4, n_segments=3, d_model=4, n_layers=3, eps=0.05)
        model = fill(rng, student.Bert(c)).eval()
        segments = torch.tensor([[0, 0, 1, 2], [1, 0, 2, 1]])
        states = model(token_ids(rng, 2, 4), segments=segments)
        reference.assert_match(states=states, tolerance=TOLERANCE)

    def test_several_calls(self, student, rng, reference):
        """In eval mode and float32, a call leaves nothing behind, and B and T may be 1."""
        model = fill(rng, student.Bert(Config()), dtype=torch.float32).eval()
        padding = flags("..# ...")
        first = model(token_ids(rng, 2, 3), padding, flags(".## ..#").long())
        second, single = model(token_ids(rng, 2, 3)), model(token_ids(rng, 1, 1))
        reference.assert_match(
            first_states=first,
            second_states=second,
            third_states=single,
            tolerance=TOLERANCE,
            gradients=False,
        )

    @pytest.mark.edge
    def test_huge_scores(self, student, rng, reference):
        """Padding stays blocked however high its scores are."""
        model = with_huge_scores(fill(rng, student.Bert(Config(n_layers=1, n_heads=4))))
        states = model(token_ids(rng, 3, 4), flags(".### #.## ###."))
        reference.assert_match(states=states, tolerance=TOLERANCE, gradients=False)

    @pytest.mark.edge
    def test_width_of_one(self, student, rng, reference):
        """The result keeps its last axis when that has size 1."""
        model = fill(rng, student.Bert(Config(**NARROWEST)))
        reference.assert_form(states=model(torch.zeros(2, 3, dtype=torch.long)))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 model gives float16 states."""
        model = fill(rng, student.Bert(Config(n_layers=1)), dtype=torch.float16)
        ids = token_ids(rng, 2, 3)
        reference.assert_form(states=model(ids), states_with_padding=model(ids, flags("..# ...")))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """Positions, default segments and the mask are on the input's device."""
        model = fill(rng, student.Bert(Config(n_layers=1)), device=device)
        ids, padding = token_ids(rng, 2, 3, device), flags("..# ...", device)
        plain, full = model(ids), model(ids, padding, flags(".## ..#", device).long())
        reference.assert_match(
            states=plain, states_with_segments=full, tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 6),
        n_layers=(1, 2),
        padded=[False, True],
        segmented=[False, True],
        extremes=[{"B": 1, "T": 520, "n_layers": 1, "padded": True}, {"B": 35, "n_layers": 5}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, T, n_layers, padded, segmented):
        """Any sizes work, with or without padding and segments."""
        c = config_for(T, n_layers=n_layers, n_segments=4)
        model, padding = rng.fill(student.Bert(c)), draw_padding(rng, B, T) if padded else None
        segments = rng.integers(0, 3, B, T) if segmented else None
        states = model(any_ids(rng, c, B, T), padding, segments)
        reference.assert_match(states=states, tolerance=TOLERANCE)


@pytest.mark.exercise("BertClassifier")
class TestBertClassifier:
    @pytest.mark.example
    def test_example(self, student):
        """One text gives one row of three logits."""
        model = student.BertClassifier(Config(n_classes=3))
        assert model(torch.tensor([[1, 5, 3, 2]])).shape == (1, 3)

    def test_ids_alone(self, student, rng, reference):
        """The state at position 0 goes through pooler, tanh and head."""
        model = fill(rng, student.BertClassifier(Config(n_layers=1, n_classes=4)))
        reference.assert_match(logits=model(token_ids(rng, 3, 5)), tolerance=TOLERANCE)

    def test_padding_and_segments(self, student, rng, reference):
        """Padding and segments both reach the encoder, together or alone."""
        model = fill(rng, student.BertClassifier(Config(n_layers=1)))
        ids, padding = token_ids(rng, 3, 5), flags("..### #...# .....")
        segments = flags(".#### ##### ...##").long()
        reference.assert_match(
            logits_with_both=model(ids, padding, segments),
            logits_with_padding=model(ids, padding=padding),
            logits_with_segments=model(ids, segments=segments),
            tolerance=TOLERANCE,
            gradients=False,
        )

    @pytest.mark.edge
    def test_sizes_of_one(self, student, rng, reference):
        """One text of one token and one class keeps both axes, in eval mode and float32."""
        model = student.BertClassifier(Config(n_layers=1, n_classes=1))
        logits = fill(rng, model, dtype=torch.float32).eval()(token_ids(rng, 1, 1))
        reference.assert_match(logits=logits, tolerance=TOLERANCE)

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 model gives float16 logits."""
        model = fill(rng, student.BertClassifier(Config(n_layers=1)), dtype=torch.float16)
        reference.assert_form(logits=model(token_ids(rng, 2, 3)))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The logits are on the input's device."""
        model = fill(rng, student.BertClassifier(Config(n_layers=1)), device=device)
        ids = token_ids(rng, 2, 3, device)
        plain, masked = model(ids), model(ids, flags("..# ...", device))
        reference.assert_match(
            logits=plain, logits_with_padding=masked, tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.ranges(
        B=(1, 3),
        T=(1, 6),
        n_classes=(1, 5),
        padded=[False, True],
        segmented=[False, True],
        extremes=[{"B": 1, "T": 520, "padded": True}, {"B": 35, "n_classes": 130}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, T, n_classes, padded, segmented):
        """Any sizes work, with or without padding and segments."""
        c = config_for(T, n_layers=1, n_classes=n_classes, n_segments=4)
        model = rng.fill(student.BertClassifier(c))
        padding = draw_padding(rng, B, T) if padded else None
        segments = rng.integers(0, 3, B, T) if segmented else None
        logits = model(any_ids(rng, c, B, T), padding, segments)
        reference.assert_match(logits=logits, tolerance=TOLERANCE)


@pytest.mark.exercise("patchify")
class TestPatchify:
    @pytest.mark.example
    def test_example(self, student):
        """A picture of 2 by 4 gives its left patch, then its right one."""
        patches = student.patchify(torch.arange(8.0).reshape(1, 1, 2, 4), 2)
        assert patches.tolist() == [[[0.0, 1.0, 4.0, 5.0], [2.0, 3.0, 6.0, 7.0]]]

    @pytest.mark.parametrize(
        "B, C, H, W, P",
        [
            (2, 3, 4, 6, 2),
            (2, 2, 4, 4, 2),
            (1, 1, 6, 9, 3),
            edge(2, 3, 3, 2, 1),
            edge(2, 1, 2, 3, 1),
        ],
    )
    def test_values(self, student, rng, reference, B, C, H, W, P):
        """Patches are in reading order, and their numbers by channel, row and column."""
        reference.assert_match(patches=student.patchify(rng.tensor(B, C, H, W), P))

    @pytest.mark.edge
    def test_one_patch(self, student, rng, reference):
        """A picture of one patch keeps its T axis."""
        reference.assert_match(patches=student.patchify(rng.tensor(1, 2, 3, 3), patch_size=3))

    @pytest.mark.edge
    def test_not_contiguous(self, student, rng, reference):
        """Float32 images that are stored with their channels last give the same patches."""
        images = rng.tensor(2, 4, 6, 3, dtype=torch.float32).permute(0, 3, 1, 2)
        reference.assert_match(patches=student.patchify(images, 2))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """Float16 images give float16 patches."""
        images = rng.tensor(2, 3, 4, 6, dtype=torch.float16)
        reference.assert_form(patches=student.patchify(images, 2))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The patches are on the input's device."""
        reference.assert_match(patches=student.patchify(rng.tensor(2, 3, 4, 4, device=device), 2))

    @pytest.mark.ranges(
        B=(1, 3),
        C=(1, 5),
        rows=(1, 4),
        columns=(1, 4),
        P=(1, 4),
        contiguous=[True, False],
        extremes=[{"rows": 17, "columns": 18}, {"B": 1, "columns": 1, "P": 33}, {"B": 70, "C": 9}],
    )
    def test_any_input(self, student, rng, reference, B, C, rows, columns, P, contiguous):
        """Pictures of any size work, with any patch size and any number of channels."""
        H, W = rows * P, columns * P
        images = rng.tensor(B, C, H, W) if contiguous else rng.tensor(B, C, W, H).mT
        reference.assert_match(patches=student.patchify(images, P))


@pytest.mark.exercise("ViT")
class TestViT:
    @pytest.mark.example
    def test_example(self, student):
        """Two pictures give two rows of five logits."""
        model = student.ViT(Config(n_channels=3, patch_size=2, n_patches=4, n_classes=5))
        assert model(torch.ones(2, 3, 4, 4)).shape == (2, 5)

    @pytest.mark.parametrize("B, C, H, W, P", [(3, 2, 4, 6, 2), edge(1, 1, 3, 3, 3)])
    def test_values(self, student, rng, reference, B, C, H, W, P):
        """The class token leads the patches through the blocks, and its state gives the logits."""
        c = Config(n_channels=C, patch_size=P, n_patches=(H // P) * (W // P), n_classes=5)
        model = fill(rng, student.ViT(c)).train(B > 1)
        reference.assert_match(logits=model(rng.tensor(B, C, H, W)), tolerance=TOLERANCE)

    def test_several_calls(self, student, rng, reference):
        """In eval mode and float32, a second batch may have another size."""
        c = Config(d_model=4, n_layers=3, eps=0.05)
        model = fill(rng, student.ViT(c), dtype=torch.float32).eval()
        first = model(rng.tensor(2, 3, 4, 4, dtype=torch.float32))
        second = model(rng.tensor(5, 3, 2, 8, dtype=torch.float32))
        reference.assert_match(
            first_logits=first, second_logits=second, tolerance=TOLERANCE, gradients=False
        )

    @pytest.mark.edge
    def test_one_class(self, student, rng, reference):
        """The result keeps its last axis when that has size 1."""
        model = fill(rng, student.ViT(Config(n_layers=1, n_classes=1)))
        reference.assert_form(logits=model(rng.tensor(2, 3, 4, 4)))

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """A float16 model gives float16 logits."""
        model = fill(rng, student.ViT(Config(n_layers=1)), dtype=torch.float16)
        reference.assert_form(logits=model(rng.tensor(2, 3, 4, 4, dtype=torch.float16)))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The class token and the positions are on the input's device."""
        model = fill(rng, student.ViT(Config(n_layers=1)), device=device)
        logits = model(rng.tensor(2, 3, 4, 4, device=device))
        reference.assert_match(logits=logits, tolerance=TOLERANCE, gradients=False)

    @pytest.mark.ranges(
        B=(1, 3),
        C=(1, 4),
        rows=(1, 3),
        columns=(1, 3),
        P=(1, 3),
        scale=(0.5, 1.5),
        extremes=[{"B": 1, "rows": 18, "columns": 15}, {"B": 35, "P": 5}, {"scale": 255.0}],
    )
    @torch.no_grad()
    def test_any_input(self, student, rng, reference, B, C, rows, columns, P, scale):
        """Pictures of any size work, with any patch size and any number of channels."""
        c = Config(n_layers=1, n_channels=C, patch_size=P, n_patches=rows * columns)
        logits = rng.fill(student.ViT(c))(rng.tensor(B, C, rows * P, columns * P, scale=scale))
        reference.assert_match(logits=logits, tolerance=TOLERANCE)
