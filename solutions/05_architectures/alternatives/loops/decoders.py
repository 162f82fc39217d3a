import torch
from parts import (
    Attention,
    Block,
    CachedBlock,
    Config,
    FeedForward,
    KeysAndValues,
    LayerNorm,
    RMSNorm,
    SwiGLU,
    apply_rope,
)
from torch import Tensor, nn


class GPT(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.tokens = nn.Embedding(c.vocab_size, c.d_model)
        self.positions = nn.Embedding(c.n_positions, c.d_model)
        self.blocks = nn.ModuleList(
            Block(c, Attention(c), FeedForward(c, nn.GELU(approximate="tanh")), LayerNorm)
            for _ in range(c.n_layers)
        )
        self.final_norm = LayerNorm(c)

    def forward(self, ids: Tensor) -> Tensor:
        steps = range(ids.size(1))
        future = torch.tensor([[j > i for j in steps] for i in steps], device=ids.device)
        h = torch.stack([self.tokens(ids[:, t]) + self.positions.weight[t] for t in steps], dim=1)
        for layer in self.blocks:
            h = layer(h, mask=future)
        return torch.einsum("btd,vd->btv", self.final_norm(h), self.tokens.weight)


class LlamaAttention(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.n_heads, self.n_kv_heads, self.rope_base = c.n_heads, c.n_kv_heads, c.rope_base
        d = c.d_model // c.n_heads
        self.q_proj = nn.Linear(c.d_model, c.n_heads * d, bias=False)
        self.k_proj = nn.Linear(c.d_model, c.n_kv_heads * d, bias=False)
        self.v_proj = nn.Linear(c.d_model, c.n_kv_heads * d, bias=False)
        self.out_proj = nn.Linear(c.n_heads * d, c.d_model, bias=False)

    def forward(
        self, x: Tensor, cache: KeysAndValues | None = None
    ) -> tuple[Tensor, KeysAndValues]:
        keys, values = ([], []) if cache is None else (list(c.unbind(2)) for c in cache)
        outputs = []
        for token in x.unbind(1):
            place = torch.tensor([len(keys)], device=x.device)
            query = self.q_proj(token).reshape(len(x), self.n_heads, 1, -1)
            key = self.k_proj(token).reshape(len(x), self.n_kv_heads, 1, -1)
            query = apply_rope(query, place, base=self.rope_base)[:, :, 0]
            keys.append(apply_rope(key, place, base=self.rope_base)[:, :, 0])
            values.append(self.v_proj(token).reshape(len(x), self.n_kv_heads, -1))
            past_keys, past_values = torch.stack(keys, dim=2), torch.stack(values, dim=2)
            heads = []
            for n in range(self.n_heads):
                group = n * self.n_kv_heads // self.n_heads
                scores = torch.einsum("bd,bsd->bs", query[:, n], past_keys[:, group])
                weights = torch.softmax(scores.float() * query.size(-1) ** -0.5, 1).to(x.dtype)
                heads.append(torch.einsum("bs,bsd->bd", weights, past_values[:, group]))
            outputs.append(self.out_proj(torch.cat(heads, dim=1)))
        return torch.stack(outputs, dim=1), (past_keys, past_values)


class Llama(nn.Module):
    def __init__(self, c: Config) -> None:
        super().__init__()
        self.tokens = nn.Embedding(c.vocab_size, c.d_model)
        self.blocks = nn.ModuleList(
            CachedBlock(c, LlamaAttention(c), SwiGLU(c), RMSNorm) for _ in range(c.n_layers)
        )
        self.final_norm = RMSNorm(c)
        self.head = nn.Linear(c.d_model, c.vocab_size, bias=False)
        if c.tied:
            self.head.weight = self.tokens.weight

    def forward(
        self, ids: Tensor, caches: list[KeysAndValues] | None = None
    ) -> tuple[Tensor, list[KeysAndValues]]:
        state = list(caches) if caches else [None] * len(self.blocks)
        logits = []
        for column in ids.split(1, dim=1):
            h = self.tokens.weight[column]
            for depth in range(len(state)):
                h, state[depth] = self.blocks[depth](h, cache=state[depth])
            logits.append(self.head(self.final_norm(h)))
        return torch.cat(logits, dim=1), state
