"""Encoders: every token sees every other. The constructors are given; keep their layers."""

import torch
from parts import Attention, Block, Config, FeedForward, LayerNorm
from torch import Tensor, nn


class Bert(nn.Module):
    """BERT without a head: post-norm blocks over a sentence, or over a pair of sentences."""

    def __init__(self, c: Config) -> None:
        super().__init__()
        self.tokens = nn.Embedding(c.vocab_size, c.d_model)
        self.positions = nn.Embedding(c.n_positions, c.d_model)
        self.segments = nn.Embedding(c.n_segments, c.d_model)
        self.embedding_norm = LayerNorm(c)
        self.blocks = nn.ModuleList(
            Block(c, Attention(c), FeedForward(c, nn.GELU()), LayerNorm, post_norm=True)
            for _ in range(c.n_layers)
        )

    def forward(
        self, ids: Tensor, padding: Tensor | None = None, segments: Tensor | None = None
    ) -> Tensor:
        """Return the states (B, T, D) of the tokens ids (B, T), where T <= n_positions.

        Add the embeddings of the token, of its position (0 to T - 1) and of its segment, apply
        embedding_norm to the sum, and run the blocks in order. segments (B, T) says which
        sentence each token is in; None means segment 0 everywhere.

        padding (B, T) is boolean, True at the tokens that no query may attend to; None means
        that there are none, whatever the ids. Padding may be anywhere but never fills a row. A
        padded token keeps its position, and its own state is computed like any other. About 8
        lines.

        >>> model = Bert(Config(d_model=8))
        >>> model(torch.tensor([[5, 3, 0]]), padding=torch.tensor([[False, False, True]])).shape
        torch.Size([1, 3, 8])
        """
        raise NotImplementedError


class BertClassifier(nn.Module):
    """BERT with a head that gives a whole text one class."""

    def __init__(self, c: Config) -> None:
        super().__init__()
        self.bert = Bert(c)
        self.pooler = nn.Linear(c.d_model, c.d_model)
        self.head = nn.Linear(c.d_model, c.n_classes)

    def forward(
        self, ids: Tensor, padding: Tensor | None = None, segments: Tensor | None = None
    ) -> Tensor:
        """Return the logits (B, n_classes). The arguments are those of Bert.

        The state at position 0, the [CLS] token, stands for the text. It goes through pooler,
        tanh and head, in that order. About 2 lines.

        >>> BertClassifier(Config(n_classes=3))(torch.tensor([[1, 5, 3, 2]])).shape
        torch.Size([1, 3])
        """
        raise NotImplementedError


def patchify(images: Tensor, patch_size: int) -> Tensor:
    """Cut images (B, C, H, W) into square patches, and return them as (B, T, C * P * P).

    P is patch_size, and it divides H and W, which may differ. The T = (H / P) * (W / P) patches
    are in reading order: left to right, then top to bottom. Within a patch the numbers are
    ordered by channel, then by row, then by column. About 4 lines.

    >>> patchify(torch.arange(8.0).reshape(1, 1, 2, 4), 2).tolist()
    [[[0.0, 1.0, 4.0, 5.0], [2.0, 3.0, 6.0, 7.0]]]
    """
    raise NotImplementedError


class ViT(nn.Module):
    """The Vision Transformer: pre-norm blocks over the patches of a picture."""

    def __init__(self, c: Config) -> None:
        super().__init__()
        self.patch_size = c.patch_size
        self.patch_proj = nn.Linear(c.n_channels * c.patch_size**2, c.d_model)
        self.class_token = nn.Parameter(torch.zeros(c.d_model))
        self.positions = nn.Embedding(1 + c.n_patches, c.d_model)
        self.blocks = nn.ModuleList(
            Block(c, Attention(c), FeedForward(c, nn.GELU()), LayerNorm) for _ in range(c.n_layers)
        )
        self.final_norm = LayerNorm(c)
        self.head = nn.Linear(c.d_model, c.n_classes)

    def forward(self, images: Tensor) -> Tensor:
        """Return the logits (B, n_classes) of images (B, C, H, W), each of n_patches patches.

        patch_proj turns each patch from patchify into a token. Put class_token (D,) in front of
        each image's tokens, and then add the position embeddings: the class token is at
        position 0. Run the blocks in order, with no mask. The class token's state goes through
        final_norm and head. About 6 lines.

        >>> model = ViT(Config(n_channels=3, patch_size=2, n_patches=4, n_classes=5))
        >>> model(torch.ones(2, 3, 4, 4)).shape
        torch.Size([2, 5])
        """
        raise NotImplementedError
