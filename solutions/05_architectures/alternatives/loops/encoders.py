import torch
from parts import Attention, Block, Config, FeedForward, LayerNorm
from torch import Tensor, nn


class Bert(nn.Module):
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
        rows = []
        for b, sentence in enumerate(ids.tolist()):
            vectors = []
            for place, word in enumerate(sentence):
                segment = 0 if segments is None else segments[b, place].item()
                vector = self.tokens.weight[word] + self.segments.weight[segment]
                vectors.append(self.embedding_norm(vector + self.positions.weight[place]))
            row = torch.stack(vectors).unsqueeze(0)
            for i in range(len(self.blocks)):
                row = self.blocks[i](row, mask=None if padding is None else padding[b])
            rows.append(row)
        return torch.cat(rows)


class BertClassifier(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.bert = Bert(c)
        self.pooler = nn.Linear(c.d_model, c.d_model)
        self.head = nn.Linear(c.d_model, c.n_classes)

    def forward(
        self, ids: Tensor, padding: Tensor | None = None, segments: Tensor | None = None
    ) -> Tensor:
        texts = self.bert(ids, segments=segments, padding=padding)
        return torch.stack([self.head(self.pooler(text[0]).tanh()) for text in texts])


def patchify(images: Tensor, patch_size: int) -> Tensor:
    patches = []
    for top in range(0, images.size(2), patch_size):
        for left in range(0, images.size(3), patch_size):
            patches.append(images[..., top : top + patch_size, left : left + patch_size].flatten(1))
    return torch.stack(patches, dim=1)


class ViT(nn.Module):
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
        patches = patchify(images, patch_size=self.patch_size)
        tokens = patches.new_empty(len(images), patches.size(1) + 1, len(self.class_token))
        tokens[:, 0] = self.class_token + self.positions.weight[0]
        for t in range(patches.size(1)):
            tokens[:, t + 1] = self.patch_proj(patches[:, t]) + self.positions.weight[t + 1]
        return self.head(self.final_norm(nn.Sequential(*self.blocks)(tokens)))[:, 0, :]
