format: 2

Bert:
  - id: bert-no-positions
    severity: major
    explanation: The position embeddings are never added, so the model sees a bag of words. Attention alone cannot tell the order of its tokens.
    edits:
      - {"self.tokens(ids) + self.positions(p)": "self.tokens(ids)"}
  - id: bert-positions-from-one
    severity: minor
    explanation: Each token gets the next position's embedding. Which row of the table belongs to the first token?
    edits:
      - {"self.positions(p)": "self.positions(p + 1)"}
      - {"self.positions(p)": "self.positions.weight[1 : len(p) + 1]"}
  - id: bert-default-segment-skipped
    severity: minor
    explanation: When segments is None, no segment embedding is added. Segment 0 has a learned row like any other, and that row is not zero.
    edits:
      - {"if segments is None:\n    segments = torch.zeros_like(ids)": "s = 0 if segments is None else self.segments(segments)", "self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "self.embedding_norm(self.tokens(ids) + self.positions(p) + s)"}
  - id: bert-no-segments
    severity: moderate
    explanation: The segment embeddings are never added, so the model cannot tell which sentence a token is in.
    edits:
      - {"self.tokens(ids) + self.positions(p) + self.segments(segments)": "self.tokens(ids) + self.positions(p)"}
  - id: bert-segments-ignored
    severity: moderate
    explanation: Every token is treated as segment 0, even when segments is given. The default is only for None.
    edits:
      - {"if segments is None:\n    segments = torch.zeros_like(ids)": "if True:\n    segments = torch.zeros_like(ids)"}
  - id: bert-no-embedding-norm
    severity: moderate
    explanation: The embeddings enter the first block without being normalised. A post-norm block normalises its output, never its input.
    edits:
      - {"x = self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "x = (self.tokens(ids) + self.positions(p) + self.segments(segments))"}
  - id: bert-norm-at-the-end
    severity: moderate
    explanation: embedding_norm is applied after the blocks. That is where a pre-norm stack needs its norm; which states has a post-norm stack not normalised yet?
    edits:
      - {"x = self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "x = (self.tokens(ids) + self.positions(p) + self.segments(segments))", "return x": "return self.embedding_norm(x)"}
  - id: bert-norm-before-the-sum
    severity: moderate
    explanation: Some of the embeddings are added after embedding_norm. The norm should see all three.
    edits:
      - {"self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "self.embedding_norm(self.tokens(ids)) + self.positions(p) + self.segments(segments)"}
      - {"self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "self.embedding_norm(self.tokens(ids) + self.positions(p)) + self.segments(segments)"}
  - id: bert-embeddings-scaled
    severity: minor
    explanation: The token embeddings are multiplied by sqrt(D). The original Transformer does that, but BERT does not.
    edits:
      - {"self.tokens(ids) + self.positions(p)": "self.tokens(ids) * self.tokens.embedding_dim**0.5 + self.positions(p)"}
      - {"x = self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "x = self.embedding_norm(self.tokens.embedding_dim**0.5 * (self.tokens(ids) + self.positions(p) + self.segments(segments)))"}
  - id: bert-padding-ignored
    severity: moderate
    explanation: Real tokens attend to the padding, so a text's states depend on what fills its batch. Does the mask reach the blocks?
    edits:
      - {"block(x, mask)": "block(x)"}
  - id: bert-padding-reversed
    severity: moderate
    explanation: The real tokens are blocked and the padding is attended to. Here True means blocked, the opposite of attention_mask in transformers.
    edits:
      - {"None if padding is None else padding[:, None, None, :]": "None if padding is None else ~padding[:, None, None, :]"}
  - id: bert-padding-blocks-queries
    severity: moderate
    explanation: The mask blocks the rows of padded queries, so real tokens still attend to padded keys. Which axis of (B, N, T, T) counts keys?
    edits:
      - {"padding[:, None, None, :]": "padding[:, None, :, None]"}
  - id: bert-padding-lacks-axes
    severity: moderate
    explanation: The batch axis of the padding lands on the queries or the heads. Broadcasting lines axes up from the right, and the scores are (B, N, T, T).
    edits:
      - {"padding[:, None, None, :]": "padding"}
      - {"padding[:, None, None, :]": "padding[:, None, :]"}
  - id: bert-padding-from-ids
    severity: moderate
    explanation: Token 0 is treated as padding. Only the padding argument says what is padding; any id may be a real word.
    edits:
      - {"None if padding is None else padding[:, None, None, :]": "(ids == 0 if padding is None else padding)[:, None, None, :]"}
      - {"None if padding is None else padding[:, None, None, :]": "(ids == 0)[:, None, None, :]"}
  - id: bert-mask-first-block-only
    severity: moderate
    explanation: Only the first block gets the mask. Padded positions still hold states after it, and later blocks attend to them.
    edits:
      - {"x = block(x, mask)": "x, mask = block(x, mask), None"}
  - id: bert-causal
    severity: major
    explanation: Tokens cannot see the tokens after them. An encoder reads in both directions, and blocks only padding.
    edits:
      - {"block(x, mask)": "block(x, (p > p[:, None]) if mask is None else mask | (p > p[:, None]))"}
  - id: bert-blocks-not-chained
    severity: major
    explanation: Only the last block has any effect, because each block is given the embeddings. What should the second block read?
    edits:
      - {"x = block(x, mask)": "out = block(x, mask)", "return x": "return out"}
  - id: bert-returns-inside-loop
    severity: major
    explanation: Only the first block runs. Check where the loop over the blocks ends.
    edits:
      - {"for block in self.blocks:\n    x = block(x, mask)\nreturn x": "for block in self.blocks:\n    x = block(x, mask)\n    return x"}
  - id: bert-residual-twice
    severity: moderate
    explanation: Each block's input is added to its output. A Block already holds its own residual connections.
    edits:
      - {"x = block(x, mask)": "x = x + block(x, mask)"}
  - id: bert-device
    severity: minor
    explanation: A tensor made inside forward stays on the CPU while the model is on another device. New tensors should follow ids.
    error: DeviceMismatch
    edits:
      - {"torch.arange(ids.shape[1], device=ids.device)": "torch.arange(ids.shape[1])"}
      - {"torch.zeros_like(ids)": "torch.zeros(ids.shape, dtype=torch.long)"}
  - id: bert-positions-by-batch
    severity: moderate
    explanation: The number of positions is taken from the batch axis, which works only when B happens to equal T. Which axis of (B, T) counts tokens?
    error: 'tensor a \([1-7]\) .* tensor b \([1-7]\) at non-singleton dimension 1'
    edits:
      - {"ids.shape[1]": "ids.shape[0]"}
      - {"self.positions(p)": "self.positions.weight[: len(ids), None]"}
  - id: bert-one-position-for-all
    severity: moderate
    explanation: Every token gets the same position embedding. One row of the table was picked where a run of rows was meant.
    edits:
      - {"self.positions(p)": "self.positions.weight[len(p)]"}
      - {"self.positions(p)": "self.positions.weight[len(p) - 1]"}
      - {"self.positions(p)": "self.positions.weight[0]"}
  - id: bert-padding-added
    severity: moderate
    explanation: The padding is added to the scores as 0 or 1, which blocks nothing. Check the order of Block's arguments.
    edits:
      - {"block(x, mask)": "block(x, bias=mask)"}
  - id: bert-padding-times-infinity
    severity: moderate
    explanation: The result is NaN whenever there is padding. A mask was multiplied by infinity, and 0 times infinity is NaN. Block takes the boolean mask as it is.
    edits:
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask.to(x.dtype) * -torch.inf)"}
  - id: bert-padded-states-changed
    severity: minor
    explanation: The real tokens are right, but the padded ones are zeroed or cannot attend. Padding is blocked only as a key; its own state is computed like any other.
    edits:
      - {"return x": "return x if padding is None else x.masked_fill(padding[..., None], 0)"}
      - {"padding[:, None, None, :]": "padding[:, None, None, :] | padding[:, None, :, None]"}
  - id: bert-squeeze
    severity: minor
    explanation: An axis of size 1 has disappeared from the result. squeeze removes such axes, but the result should keep all of its axes whatever their sizes.
    edits:
      - {"return x": "return x.squeeze(-1)"}
      - {"return x": "return x.squeeze()"}
  - id: bert-fill-not-low-enough
    severity: minor
    explanation: Blocked keys have a fixed number taken off their scores, so a high enough score still gets through. Pass the boolean mask as the mask, not as a bias.
    edits:
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask.to(x.dtype) * -1e4)"}
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask.to(x.dtype) * -1e6)"}
  - id: bert-fill-overflows-float16
    severity: minor
    explanation: The number that blocks a score does not fit in float16, whose range ends at 65504. Block takes the boolean mask as it is.
    error: 'Half without overflow'
    edits:
      - {"block(x, mask)": "block(x, bias=None if mask is None else x.new_zeros(mask.shape).masked_fill(mask, -1e9))"}
  - id: bert-float32-mixed-in
    severity: minor
    explanation: A float32 tensor, such as a mask turned into numbers, is mixed into a float16 model. Block takes the boolean mask as it is.
    error: 'Half.*[Ff]loat|[Ff]loat.*Half'
    edits:
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask * -1e9)"}
  - id: bert-new-norm
    severity: moderate
    explanation: A norm is made afresh in each call, so its weights are neither learned nor loaded. Use the one that the constructor made.
    edits:
      - {"x = self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "x = nn.LayerNorm(self.tokens.weight.shape[1]).to(self.tokens.weight)(self.tokens(ids) + self.positions(p) + self.segments(segments))"}
      - {"x = self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "x = nn.LayerNorm(self.tokens.weight.shape[1], self.embedding_norm.eps).to(self.tokens.weight)(self.tokens(ids) + self.positions(p) + self.segments(segments))"}
      - {"x = self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "x = nn.LayerNorm(self.tokens.weight.shape[1])(self.tokens(ids) + self.positions(p) + self.segments(segments))"}

BertClassifier:
  - id: classifier-last-token
    severity: moderate
    explanation: The head reads the last position, which may be padding. Where does BERT put its [CLS] token?
    edits:
      - {"states[:, 0]": "states[:, -1]"}
  - id: classifier-mean-pooling
    severity: moderate
    explanation: The states are averaged over the text. Some models do that, but BERT's head was trained on one particular position.
    edits:
      - {"states[:, 0]": "states.mean(dim=1)"}
  - id: classifier-first-sample
    severity: major
    explanation: The head reads all the tokens of the first text, not the first token of every text. Which axis of (B, T, D) counts tokens?
    edits:
      - {"states[:, 0]": "states[0]"}
  - id: classifier-no-tanh
    severity: moderate
    explanation: Nothing stands between pooler and head, so the two collapse into one linear layer.
    edits:
      - {"torch.tanh(self.pooler(states[:, 0]))": "(self.pooler(states[:, 0]))"}
  - id: classifier-tanh-misplaced
    severity: moderate
    explanation: tanh is in the wrong place. It belongs between the two linear layers.
    edits:
      - {"torch.tanh(self.pooler(states[:, 0]))": "self.pooler(torch.tanh(states[:, 0]))"}
      - {"self.head(torch.tanh(self.pooler(states[:, 0])))": "torch.tanh(self.head(self.pooler(states[:, 0])))"}
  - id: classifier-arguments-dropped
    severity: moderate
    explanation: The padding or the segments never reach the encoder, which then falls back on its defaults.
    edits:
      - {"self.bert(ids, padding, segments)": "self.bert(ids)"}
      - {"self.bert(ids, padding, segments)": "self.bert(ids, padding)"}
      - {"self.bert(ids, padding, segments)": "self.bert(ids, segments=segments)"}
  - id: classifier-probabilities
    severity: moderate
    explanation: The result has been through a softmax. A model returns logits; the loss applies the softmax itself.
    edits:
      - {"self.head(torch.tanh(self.pooler(states[:, 0])))": "self.head(torch.tanh(self.pooler(states[:, 0]))).softmax(dim=-1)"}
      - {"self.head(torch.tanh(self.pooler(states[:, 0])))": "self.head(torch.tanh(self.pooler(states[:, 0]))).log_softmax(dim=-1)"}
  - id: classifier-encoder-frozen
    severity: minor
    explanation: The logits are right, but no gradient reaches the encoder, so fine-tuning would train only the head.
    edits:
      - {"states[:, 0]": "states[:, 0].detach()"}
  - id: classifier-no-pooler
    severity: moderate
    explanation: The state of [CLS] never goes through pooler, whose weights would then be loaded for nothing.
    edits:
      - {"self.pooler(states[:, 0])": "states[:, 0]"}
      - {"torch.tanh(self.pooler(states[:, 0]))": "states[:, 0]"}
  - id: classifier-squeeze
    severity: minor
    explanation: An axis of size 1 has disappeared from the result. squeeze removes such axes, but the result should keep all of its axes whatever their sizes.
    edits:
      - {"states[:, 0]": "states[:, :1].squeeze()"}
      - {"self.head(torch.tanh(self.pooler(states[:, 0])))": "self.head(torch.tanh(self.pooler(states[:, 0]))).squeeze()"}
      - {"self.head(torch.tanh(self.pooler(states[:, 0])))": "self.head(torch.tanh(self.pooler(states[:, 0]))).squeeze(-1)"}

patchify:
  - id: patchify-reshape-only
    severity: major
    explanation: The numbers keep their order in memory, so each token is a strip of the picture and not a square. Reshaping cannot bring distant numbers together; axes have to move.
    edits:
      - {"grid.permute(0, 2, 4, 1, 3, 5)": "grid"}
  - id: patchify-channels-last
    severity: minor
    explanation: The patches are right, but inside each one the channel changes fastest. Published weights expect all of one channel before the next.
    edits:
      - {"grid.permute(0, 2, 4, 1, 3, 5)": "grid.permute(0, 2, 4, 3, 5, 1)"}
  - id: patchify-column-order
    severity: moderate
    explanation: The patches run down the columns. Reading order finishes a row of patches before it starts the next.
    edits:
      - {"grid.permute(0, 2, 4, 1, 3, 5)": "grid.permute(0, 4, 2, 1, 3, 5)"}
  - id: patchify-patch-transposed
    severity: moderate
    explanation: Rows and columns are exchanged inside each patch.
    edits:
      - {"grid.permute(0, 2, 4, 1, 3, 5)": "grid.permute(0, 2, 4, 1, 5, 3)"}
      - {"grid.permute(0, 2, 4, 1, 3, 5)": "grid.permute(0, 4, 2, 1, 5, 3)"}
  - id: patchify-strided
    severity: major
    explanation: Each token gathers pixels from all over the picture. When H is split into two axes, which of them steps between neighbouring pixels?
    edits:
      - {"images.reshape(B, C, H // P, P, W // P, P)": "images.reshape(B, C, P, H // P, P, W // P)", "grid.permute(0, 2, 4, 1, 3, 5)": "grid.permute(0, 3, 5, 1, 2, 4)"}
  - id: patchify-channel-axis-not-moved
    severity: moderate
    explanation: A token holds several patches of one channel, not all the channels of one patch. The channel axis has to come after the axes that count patches.
    edits:
      - {"grid.permute(0, 2, 4, 1, 3, 5)": "grid.permute(0, 1, 2, 4, 3, 5)"}
  - id: patchify-axes-swapped
    severity: moderate
    explanation: The result is (B, C * P * P, T), as F.unfold gives it. A Transformer wants the tokens before the features.
    edits:
      - {"grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P)": "grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P).transpose(1, 2)"}
  - id: patchify-height-and-width-exchanged
    severity: moderate
    explanation: Square pictures are right, but others are cut as if their height were their width. The axes are (B, C, H, W).
    edits:
      - {"B, C, H, W = images.shape": "B, C, W, H = images.shape"}
  - id: patchify-device
    severity: minor
    explanation: The patches are gathered in a new tensor that has the default dtype or sits on the CPU. New tensors should follow images.
    edits:
      - {"return grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P)": "return grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P).cpu()"}
      - {"return grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P)": "return grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P).cpu().float()"}
      - {"return grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P)": "return grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P).float()"}

ViT:
  - id: vit-no-positions
    severity: major
    explanation: The position embeddings are never added, so a picture with its patches shuffled gets the same label.
    edits:
      - {"torch.cat([first, patches], dim=1) + self.positions.weight": "torch.cat([first, patches], dim=1)"}
  - id: vit-class-token-has-no-position
    severity: moderate
    explanation: Positions are added to the patches only. The table has one row more than there are patches; whose is it?
    edits:
      - {"torch.cat([first, patches], dim=1) + self.positions.weight": "torch.cat([first, patches + self.positions.weight[1:]], dim=1)"}
      - {"torch.cat([first, patches], dim=1) + self.positions.weight": "torch.cat([first, patches + self.positions.weight[:-1]], dim=1)"}
  - id: vit-class-token-last
    severity: moderate
    explanation: The class token comes after the patches, so every token has another's position embedding.
    edits:
      - {"[first, patches]": "[patches, first]"}
      - {"[first, patches]": "[patches, first]", "x[:, 0]": "x[:, -1]"}
  - id: vit-reads-other-tokens
    severity: moderate
    explanation: The head reads the last patch or an average of tokens. It should read the one token that is there to collect the whole picture.
    edits:
      - {"x[:, 0]": "x[:, -1]"}
      - {"x[:, 0]": "x.mean(dim=1)"}
      - {"self.final_norm(x[:, 0])": "self.final_norm(x).mean(dim=1)"}
      - {"self.final_norm(x[:, 0])": "self.final_norm(x)[:, 1:].mean(dim=1)"}
  - id: vit-no-final-norm
    severity: moderate
    explanation: The head reads a state that was never normalised. Pre-norm blocks normalise only what goes into their sublayers.
    edits:
      - {"self.final_norm(x[:, 0])": "x[:, 0]"}
  - id: vit-class-token-not-learned
    severity: moderate
    explanation: The class token gets no gradient, so it can never be learned. Use the parameter itself, not a copy or a stand-in.
    edits:
      - {"self.class_token.expand": "self.class_token.detach().expand"}
      - {"self.class_token.expand": "torch.zeros_like(self.class_token).expand"}
  - id: vit-blocks-not-chained
    severity: major
    explanation: Only the last block has any effect, because each block is given the embeddings.
    edits:
      - {"x = block(x)": "out = block(x)", "x[:, 0]": "out[:, 0]"}
  - id: vit-device
    severity: minor
    explanation: A tensor made inside forward stays on the CPU while the model is on another device. New tensors should follow images.
    error: DeviceMismatch
    edits:
      - {"self.positions.weight": "self.positions(torch.arange(patches.shape[1] + 1))"}
  - id: vit-norm-at-the-start
    severity: moderate
    explanation: final_norm is applied to the embeddings, as in BERT. These blocks are pre-norm; which states have they left without a norm?
    edits:
      - {"for block in self.blocks:\n    x = block(x)": "x = self.final_norm(x)\nfor block in self.blocks:\n    x = block(x)", "self.final_norm(x[:, 0])": "x[:, 0]"}
  - id: vit-residual-twice
    severity: moderate
    explanation: Each block's input is added to its output. A Block already holds its own residual connections.
    edits:
      - {"x = block(x)": "x = x + block(x)"}
  - id: vit-squeeze
    severity: minor
    explanation: An axis of size 1 has disappeared from the result. squeeze removes such axes, but the result should keep all of its axes whatever their sizes.
    edits:
      - {"x[:, 0]": "x[:, :1].squeeze()"}
      - {"self.head(self.final_norm(x[:, 0]))": "self.head(self.final_norm(x[:, 0])).squeeze(-1)"}
      - {"self.head(self.final_norm(x[:, 0]))": "self.head(self.final_norm(x[:, 0])).squeeze()"}
  - id: vit-new-norm
    severity: moderate
    explanation: A norm is made afresh in each call, so its weights are neither learned nor loaded. Use the one that the constructor made.
    edits:
      - {"self.final_norm(x[:, 0])": "nn.LayerNorm(x.shape[-1]).to(x)(x[:, 0])"}
      - {"self.final_norm(x[:, 0])": "nn.LayerNorm(x.shape[-1], self.final_norm.eps).to(x)(x[:, 0])"}
      - {"self.final_norm(x[:, 0])": "nn.LayerNorm(x.shape[-1])(x[:, 0])"}

GPT:
  - id: gpt-sees-the-future
    severity: major
    explanation: No causal mask reaches the blocks, so each token can read the word that it is meant to predict.
    edits:
      - {"block(x, mask)": "block(x)"}
  - id: gpt-mask-reversed
    severity: major
    explanation: The past is blocked and the future is open. Here True means blocked.
    edits:
      - {"block(x, mask)": "block(x, ~mask)"}
      - {"block(x, mask)": "block(x, mask.T)"}
  - id: gpt-mask-blocks-diagonal
    severity: moderate
    explanation: A token cannot attend to itself, and the first token is left with nothing to look at.
    edits:
      - {"causal_mask(T, device=ids.device)": "torch.ones(T, T, dtype=torch.bool, device=ids.device).triu()"}
  - id: gpt-mask-added
    severity: moderate
    explanation: The boolean mask is added to the scores, which raises the future by 1 and blocks nothing. Check the order of Block's arguments.
    edits:
      - {"block(x, mask)": "block(x, bias=mask)"}
  - id: gpt-mask-first-block-only
    severity: moderate
    explanation: Only the first block is causal. One open block is enough to let the future in.
    edits:
      - {"x = block(x, mask)": "x, mask = block(x, mask), None"}
  - id: gpt-no-positions
    severity: major
    explanation: The position embeddings are never added. GPT-2 has no other part that marks where a token is.
    edits:
      - {"self.tokens(ids) + self.positions(torch.arange(T, device=ids.device))": "self.tokens(ids)"}
  - id: gpt-positions-from-one
    severity: minor
    explanation: Each token gets the next position's embedding. Which row of the table belongs to the first token?
    edits:
      - {"torch.arange(T, device=ids.device)": "torch.arange(1, T + 1, device=ids.device)"}
      - {"self.positions(torch.arange(T, device=ids.device))": "self.positions.weight[1 : T + 1]"}
  - id: gpt-one-position-for-all
    severity: moderate
    explanation: Every token gets the same position embedding. One row of the table was picked where a run of rows was meant.
    edits:
      - {"self.positions(torch.arange(T, device=ids.device))": "self.positions.weight[T]"}
      - {"self.positions(torch.arange(T, device=ids.device))": "self.positions.weight[T - 1]"}
      - {"self.positions(torch.arange(T, device=ids.device))": "self.positions.weight[0]"}
  - id: gpt-embeddings-scaled
    severity: minor
    explanation: The token embeddings are multiplied by sqrt(D). The original Transformer does that, but GPT-2 does not.
    edits:
      - {"self.tokens(ids) + self.positions(torch.arange(T, device=ids.device))": "self.tokens(ids) * self.tokens.embedding_dim**0.5 + self.positions(torch.arange(T, device=ids.device))"}
      - {"mask = causal_mask(T, device=ids.device)": "x = x * x.shape[-1] ** 0.5\nmask = causal_mask(T, device=ids.device)"}
  - id: gpt-no-final-norm
    severity: moderate
    explanation: The head reads states that were never normalised. Pre-norm blocks normalise only what goes into their sublayers.
    edits:
      - {"self.final_norm(x) @ self.tokens.weight.T": "x @ self.tokens.weight.T"}
  - id: gpt-norm-after-every-block
    severity: moderate
    explanation: final_norm runs after every block. It belongs once, after the whole stack.
    edits:
      - {"x = block(x, mask)": "x = self.final_norm(block(x, mask))", "return self.final_norm(x) @ self.tokens.weight.T": "return x @ self.tokens.weight.T"}
  - id: gpt-head-is-a-copy
    severity: minor
    explanation: The logits are right, but the token table gets no gradient from the head. A tied head is the same parameter, not a copy of its numbers.
    edits:
      - {"self.tokens.weight.T": "self.tokens.weight.detach().T"}
  - id: gpt-last-position-only
    severity: moderate
    explanation: Only the last position's logits are returned. Generating needs no more, but training learns from every position at once.
    edits:
      - {"self.final_norm(x) @ self.tokens.weight.T": "self.final_norm(x[:, -1]) @ self.tokens.weight.T"}
      - {"self.final_norm(x) @ self.tokens.weight.T": "self.final_norm(x[:, -1:]) @ self.tokens.weight.T"}
  - id: gpt-probabilities
    severity: moderate
    explanation: The result has been through a softmax. A model returns logits; the loss and the sampler apply the softmax themselves.
    edits:
      - {"self.final_norm(x) @ self.tokens.weight.T": "(self.final_norm(x) @ self.tokens.weight.T).softmax(-1)"}
      - {"self.final_norm(x) @ self.tokens.weight.T": "(self.final_norm(x) @ self.tokens.weight.T).log_softmax(-1)"}
  - id: gpt-blocks-not-chained
    severity: major
    explanation: Only the last block has any effect, because each block is given the embeddings.
    edits:
      - {"x = block(x, mask)": "out = block(x, mask)", "self.final_norm(x)": "self.final_norm(out)"}
  - id: gpt-residual-twice
    severity: moderate
    explanation: Each block's input is added to its output. A Block already holds its own residual connections.
    edits:
      - {"x = block(x, mask)": "x = x + block(x, mask)"}
  - id: gpt-device
    severity: minor
    explanation: The positions or the mask stay on the CPU while the model is on another device. New tensors should follow ids.
    error: DeviceMismatch
    edits:
      - {"torch.arange(T, device=ids.device)": "torch.arange(T)"}
      - {"causal_mask(T, device=ids.device)": "causal_mask(T)"}
  - id: gpt-positions-by-batch
    severity: moderate
    explanation: The number of positions is taken from the batch axis, which works only when B happens to equal T. Which axis of (B, T) counts tokens?
    error: 'tensor a \([1-7]\) .* tensor b \([1-7]\) at non-singleton dimension 1'
    edits:
      - {"torch.arange(T, device=ids.device)": "torch.arange(len(ids), device=ids.device)"}
      - {"T = ids.shape[1]": "T = ids.shape[0]"}
      - {"self.positions(torch.arange(T, device=ids.device))": "self.positions.weight[: len(ids), None]"}
  - id: gpt-not-cut-to-length
    severity: moderate
    explanation: The mask or the position table has its full size, n_positions, and so fits only a text of that length. This text has T tokens.
    error: 'tensor [ab] \(10\)|existing size \(10\)'
    edits:
      - {"causal_mask(T, device=ids.device)": "causal_mask(self.positions.num_embeddings, device=ids.device)"}
      - {"self.positions(torch.arange(T, device=ids.device))": "self.positions.weight"}
  - id: gpt-norm-at-the-start
    severity: moderate
    explanation: final_norm is applied to the embeddings, as in BERT. These blocks are pre-norm; which states have they left without a norm?
    edits:
      - {"mask = causal_mask(T, device=ids.device)": "x = self.final_norm(x)\nmask = causal_mask(T, device=ids.device)", "return self.final_norm(x) @ self.tokens.weight.T": "return x @ self.tokens.weight.T"}
  - id: gpt-returns-inside-loop
    severity: major
    explanation: Only the first block runs. Check where the loop over the blocks ends.
    edits:
      - {"for block in self.blocks:\n    x = block(x, mask)\nreturn self.final_norm(x) @ self.tokens.weight.T": "for block in self.blocks:\n    x = block(x, mask)\n    return self.final_norm(x) @ self.tokens.weight.T"}
  - id: gpt-squeeze
    severity: minor
    explanation: An axis of size 1 has disappeared from the result. squeeze removes such axes, but the result should keep all of its axes whatever their sizes.
    edits:
      - {"self.final_norm(x) @ self.tokens.weight.T": "(self.final_norm(x) @ self.tokens.weight.T).squeeze(-1)"}
      - {"self.final_norm(x) @ self.tokens.weight.T": "(self.final_norm(x) @ self.tokens.weight.T).squeeze()"}
  - id: gpt-fill-not-low-enough
    severity: minor
    explanation: Blocked keys have a fixed number taken off their scores, so a high enough score still gets through. Pass the boolean mask as the mask, not as a bias.
    edits:
      - {"block(x, mask)": "block(x, bias=mask.to(x.dtype) * -1e4)"}
      - {"block(x, mask)": "block(x, bias=mask.to(x.dtype) * -1e6)"}
  - id: gpt-fill-overflows-float16
    severity: minor
    explanation: The number that blocks a score does not fit in float16, whose range ends at 65504. Block takes the boolean mask as it is.
    error: 'Half without overflow'
    edits:
      - {"block(x, mask)": "block(x, bias=x.new_zeros(mask.shape).masked_fill(mask, -1e9))"}
  - id: gpt-float32-mixed-in
    severity: minor
    explanation: A float32 tensor, such as a mask turned into numbers, is mixed into a float16 model. Block takes the boolean mask as it is.
    error: 'Half.*[Ff]loat|[Ff]loat.*Half'
    edits:
      - {"block(x, mask)": "block(x, bias=mask * -1e9)"}
  - id: gpt-new-norm
    severity: moderate
    explanation: A norm is made afresh in each call, so its weights are neither learned nor loaded. Use the one that the constructor made.
    edits:
      - {"self.final_norm(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"}
      - {"self.final_norm(x)": "nn.LayerNorm(x.shape[-1], self.final_norm.eps).to(x)(x)"}
      - {"self.final_norm(x)": "nn.LayerNorm(x.shape[-1])(x)"}
  - id: gpt-padding-from-ids
    severity: moderate
    explanation: Token 0 is treated as padding. This model has no padding; any id may be a real word.
    edits:
      - {"block(x, mask)": "block(x, mask | (ids == 0)[:, None, None])"}

LlamaAttention:
  - id: llama-positions-restart
    severity: moderate
    explanation: With a cache, the new tokens are rotated as if they began the text. How many tokens came before them?
    edits:
      - {"torch.arange(S, S + T, device=x.device)": "torch.arange(T, device=x.device)"}
  - id: llama-positions-from-one
    severity: minor
    explanation: All positions are one too high. The output hides it, since RoPE shows only differences, but the cached keys do not fit a cache that starts at 0.
    edits:
      - {"torch.arange(S, S + T, device=x.device)": "torch.arange(S + 1, S + T + 1, device=x.device)"}
  - id: llama-cache-length-wrong-axis
    severity: moderate
    explanation: The number of earlier tokens is read from the wrong axis of the cache, which is (B, G, S, d).
    error: non-singleton dimension 3
    edits:
      - {"cache[0].shape[2]": "cache[0].shape[1]"}
      - {"cache[0].shape[2]": "cache[0].shape[1]", "causal_mask(T, S + T, x.device)": "causal_mask(T, k.shape[2], x.device)"}
  - id: llama-cached-keys-rotated-again
    severity: moderate
    explanation: The keys from the cache are rotated once more. They were rotated before they were stored.
    edits:
      - {"torch.cat([cache[0], k], dim=2)": "torch.cat([apply_rope(cache[0], torch.arange(S, device=x.device), self.rope_base), k], dim=2)"}
  - id: llama-cache-not-rotated
    severity: minor
    explanation: The keys go into the cache as they were before RoPE. The docstring's cache holds them rotated, so that the work is done once.
    edits:
      - {"k = apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "k = split_heads(self.k_proj(x), G)", "k_per_head = k.repeat_interleave(N // G, dim=1)": "k_per_head = apply_rope(k, torch.arange(S + T, device=x.device), self.rope_base).repeat_interleave(N // G, dim=1)"}
      - {"self.out_proj(merge_heads(heads)), (k, v)": "self.out_proj(merge_heads(heads)), (torch.cat([k[:, :, :S], split_heads(self.k_proj(x), G)], dim=2), v)"}
  - id: llama-values-rotated
    severity: moderate
    explanation: The values are rotated too. RoPE works through the dot product of a query and a key, and values take no part in it.
    edits:
      - {"v = split_heads(self.v_proj(x), G)": "v = apply_rope(split_heads(self.v_proj(x), G), p, self.rope_base)"}
  - id: llama-rope-on-one-side
    severity: moderate
    explanation: Only one of the queries and the keys is rotated. A score depends on distance alone only when both are.
    edits:
      - {"k = apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "k = split_heads(self.k_proj(x), G)"}
      - {"q = apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "q = split_heads(self.q_proj(x), N)"}
  - id: llama-no-rope
    severity: major
    explanation: Nothing is rotated. LLaMA has no position table, so this layer is the only place where positions come in.
    edits:
      - {"torch.arange(S, S + T, device=x.device)": "torch.zeros(T, device=x.device)"}
  - id: llama-rope-base-ignored
    severity: minor
    explanation: The rotation uses the default base of 10000. Published models choose their own, and the layer has it.
    edits:
      - {"apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "apply_rope(split_heads(self.q_proj(x), N), p)", "apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "apply_rope(split_heads(self.k_proj(x), G), p)"}
      - {"apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "apply_rope(split_heads(self.k_proj(x), G), p)"}
      - {"apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "apply_rope(split_heads(self.q_proj(x), N), p)"}
  - id: llama-groups-interleaved
    severity: moderate
    explanation: Query head n uses key and value head n % G. Neighbouring query heads should share one.
    edits:
      - {"k.repeat_interleave(N // G, dim=1)": "k.repeat(1, N // G, 1, 1)", "v.repeat_interleave(N // G, dim=1)": "v.repeat(1, N // G, 1, 1)"}
  - id: llama-cache-holds-copies
    severity: moderate
    explanation: The cache holds a copy of the keys and values for every query head. Storing only G heads is the whole saving of grouped queries.
    error: Sizes of tensors must match
    edits:
      - {"self.out_proj(merge_heads(heads)), (k, v)": "self.out_proj(merge_heads(heads)), (k_per_head, v_per_head)"}
      - {"if cache is not None:\n    k = torch.cat([cache[0], k], dim=2)\n    v = torch.cat([cache[1], v], dim=2)": "k, v, G = k.repeat_interleave(N // G, dim=1), v.repeat_interleave(N // G, dim=1), N\nif cache is not None:\n    k = torch.cat([cache[0], k], dim=2)\n    v = torch.cat([cache[1], v], dim=2)"}
  - id: llama-cache-only-new-tokens
    severity: moderate
    explanation: The returned cache holds only the new tokens, so the next call forgets everything before them.
    edits:
      - {"self.out_proj(merge_heads(heads)), (k, v)": "self.out_proj(merge_heads(heads)), (k[:, :, S:], v[:, :, S:])"}
  - id: llama-cache-newest-first
    severity: moderate
    explanation: The new tokens are put in front of the cache. The causal mask assumes that the oldest come first.
    edits:
      - {"[cache[0], k]": "[k, cache[0]]", "[cache[1], v]": "[v, cache[1]]"}
  - id: llama-mask-top-left
    severity: moderate
    explanation: With a cache, the mask treats the queries as the first T tokens, which hides most of the past from them. They are the last T.
    edits:
      - {"causal_mask(T, S + T, x.device)": "causal_mask(S + T, S + T, x.device)[:T]"}
  - id: llama-mask-skipped-with-cache
    severity: minor
    explanation: With a cache, no mask is applied. That is right for one new token, but of several, the earlier ones see the later ones.
    edits:
      - {"causal_mask(T, S + T, x.device)": "causal_mask(T, T, x.device) if cache is None else None"}
  - id: llama-sees-the-future
    severity: major
    explanation: No causal mask is applied. Nobody passes this layer a mask; it has to make its own.
    edits:
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q, k_per_head, v_per_head)"}
  - id: llama-no-out-proj
    severity: moderate
    explanation: The merged heads are returned as they are, so the heads are never mixed.
    edits:
      - {"self.out_proj(merge_heads(heads))": "merge_heads(heads)"}
  - id: llama-cache-detached
    severity: minor
    explanation: The values are right, but gradients stop at the cache, so a text fed in pieces would train differently from one fed whole.
    edits:
      - {"self.out_proj(merge_heads(heads)), (k, v)": "self.out_proj(merge_heads(heads)), (k.detach(), v.detach())"}
      - {"[cache[0], k]": "[cache[0].detach(), k]", "[cache[1], v]": "[cache[1].detach(), v]"}
  - id: llama-attention-device
    severity: minor
    explanation: The positions or the mask stay on the CPU while the layer is on another device. New tensors should follow x.
    error: DeviceMismatch
    edits:
      - {"torch.arange(S, S + T, device=x.device)": "torch.arange(S, S + T)"}
      - {"causal_mask(T, S + T, x.device)": "causal_mask(T, S + T)"}
  - id: llama-rope-before-the-split
    severity: moderate
    explanation: The projections are rotated before they are split into heads, so each head gets only some of the frequencies. RoPE works inside one head.
    edits:
      - {"apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "split_heads(apply_rope(self.q_proj(x), p, self.rope_base), N)", "apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "split_heads(apply_rope(self.k_proj(x), p, self.rope_base), G)"}
  - id: llama-rope-before-the-projection
    severity: moderate
    explanation: x is rotated before it is projected, and the projection then mixes the pairs. It is the queries and keys that turn.
    edits:
      - {"apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "split_heads(self.q_proj(apply_rope(x, p, self.rope_base)), N)", "apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "split_heads(self.k_proj(apply_rope(x, p, self.rope_base)), G)"}
  - id: llama-heads-split-by-reshape
    severity: moderate
    explanation: The heads are made by reshaping straight to (B, N, T, d), which mixes the tokens. Reshaping does not move an axis; split_heads does.
    edits:
      - {"split_heads(self.q_proj(x), N)": "self.q_proj(x).reshape(len(x), N, T, -1)", "split_heads(self.k_proj(x), G)": "self.k_proj(x).reshape(len(x), G, T, -1)", "split_heads(self.v_proj(x), G)": "self.v_proj(x).reshape(len(x), G, T, -1)"}
  - id: llama-heads-merged-by-reshape
    severity: moderate
    explanation: The heads are merged by reshaping (B, N, T, d) as it is, which mixes the tokens. Reshaping does not move an axis; merge_heads does.
    edits:
      - {"merge_heads(heads)": "heads.reshape(x.shape)"}
  - id: llama-wrong-scale
    severity: minor
    explanation: The scores are not divided by sqrt(d) exactly once. d is the width of one head, and attend already divides by its root.
    edits:
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device), scaled=False)"}
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q / q.shape[-1] ** 0.5, k_per_head, v_per_head, causal_mask(T, S + T, x.device))"}
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q / N**0.5, k_per_head, v_per_head, causal_mask(T, S + T, x.device))"}
  - id: llama-mask-reversed
    severity: moderate
    explanation: The past is blocked and the future is open. For attend True means blocked; for F.scaled_dot_product_attention it means allowed.
    edits:
      - {"causal_mask(T, S + T, x.device)": "~causal_mask(T, S + T, x.device)"}
      - {"heads = attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "heads = nn.functional.scaled_dot_product_attention(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))"}
  - id: llama-repeat-along-time
    severity: major
    explanation: The keys and values are repeated along the tokens, not along the heads. Which axis of (B, G, S, d) has to grow from G to N?
    error: non-singleton dimension 3
    edits:
      - {"k.repeat_interleave(N // G, dim=1)": "k.repeat_interleave(N // G, dim=2)", "v.repeat_interleave(N // G, dim=1)": "v.repeat_interleave(N // G, dim=2)"}
  - id: llama-cache-not-attended
    severity: moderate
    explanation: The cache grows as it should, but the new tokens attend only to one another.
    edits:
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q, k_per_head[:, :, S:], v_per_head[:, :, S:], causal_mask(T, T, x.device))"}
  - id: llama-layer-keeps-its-cache
    severity: minor
    explanation: The layer keeps its cache between calls, so a new text goes on from the last one. With None it must start afresh.
    edits:
      - {"S = 0 if cache is None else cache[0].shape[2]": "cache = cache or getattr(self, 'kept', None)\nS = 0 if cache is None else cache[0].shape[2]", "k_per_head = k.repeat_interleave(N // G, dim=1)": "self.kept = k, v\nk_per_head = k.repeat_interleave(N // G, dim=1)"}
  - id: llama-mask-lacks-cached-keys
    severity: moderate
    explanation: The mask has a column for each new token only. With a cache there are S + T keys.
    error: non-singleton dimension 3
    edits:
      - {"causal_mask(T, S + T, x.device)": "causal_mask(T, T, x.device)"}
  - id: llama-groups-not-repeated
    severity: moderate
    explanation: N query heads meet G key and value heads. Broadcasting covers G = 1 and G = N, but in between each group has to be lined up with its query heads.
    error: non-singleton dimension 1
    edits:
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q, k, v, causal_mask(T, S + T, x.device))"}
  - id: llama-wrong-number-of-kv-heads
    severity: moderate
    explanation: It works only when G = N, because the keys and values end up with the wrong number of heads. Their projections hold G heads, and each serves N // G query heads.
    error: unflatten|is invalid for input|Sizes of tensors must match|non-singleton dimension 1
    edits:
      - {"split_heads(self.k_proj(x), G)": "split_heads(self.k_proj(x), N)", "split_heads(self.v_proj(x), G)": "split_heads(self.v_proj(x), N)"}
  - id: llama-fill-overflows-float16
    severity: minor
    explanation: The number that blocks a score does not fit in float16, whose range ends at 65504. attend takes the boolean mask as it is.
    error: Half without overflow
    edits:
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q, k_per_head, v_per_head, bias=x.new_zeros(T, S + T).masked_fill(causal_mask(T, S + T, x.device), -1e9))"}
  - id: llama-float32-mixed-in
    severity: minor
    explanation: A float32 tensor, such as an empty cache, is mixed into a float16 layer. New tensors should take the dtype of x.
    error: Half.*[Ff]loat|[Ff]loat.*Half
    edits:
      - {"if cache is not None:\n    k = torch.cat([cache[0], k], dim=2)\n    v = torch.cat([cache[1], v], dim=2)": "cache = cache or [torch.zeros(len(x), G, 0, k.shape[-1], device=x.device)] * 2\nif cache is not None:\n    k = torch.cat([cache[0], k], dim=2)\n    v = torch.cat([cache[1], v], dim=2)"}
  - id: llama-fill-not-low-enough
    severity: minor
    explanation: Blocked keys have a fixed number taken off their scores, so a high enough score still gets through. Pass the boolean mask as the mask, not as a bias.
    edits:
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q, k_per_head, v_per_head, bias=causal_mask(T, S + T, x.device).to(x.dtype) * -1e4)"}
      - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q, k_per_head, v_per_head, bias=causal_mask(T, S + T, x.device).to(x.dtype) * -1e6)"}
  - id: llama-rotates-backwards
    severity: minor
    explanation: The queries and keys are turned the opposite way, as if their positions were negative. The positions count up from S.
    edits:
      - {"apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "apply_rope(split_heads(self.q_proj(x), N), -p, self.rope_base)", "apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "apply_rope(split_heads(self.k_proj(x), G), -p, self.rope_base)"}
  - id: llama-head-as-position
    severity: moderate
    explanation: Each head is turned by its own index, the same for every token. apply_rope takes (B, N, T, d), with the tokens on the axis before the last.
    edits:
      - {"apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "apply_rope(split_heads(self.q_proj(x), N).transpose(1, 2), torch.arange(N, device=x.device), self.rope_base).transpose(1, 2)", "apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "apply_rope(split_heads(self.k_proj(x), G).transpose(1, 2), torch.arange(G, device=x.device), self.rope_base).transpose(1, 2)"}
      - {"apply_rope(split_heads(self.q_proj(x), N), p, self.rope_base)": "apply_rope(split_heads(self.q_proj(x), N).transpose(1, 2), torch.arange(S, S + N, device=x.device), self.rope_base).transpose(1, 2)", "apply_rope(split_heads(self.k_proj(x), G), p, self.rope_base)": "apply_rope(split_heads(self.k_proj(x), G).transpose(1, 2), torch.arange(S, S + G, device=x.device), self.rope_base).transpose(1, 2)"}
  - id: llama-heads-by-stride
    severity: moderate
    explanation: The features are dealt to the heads in turn, like cards. Each head owns d neighbouring features, as in split_heads and merge_heads.
    edits:
      - {"split_heads(self.q_proj(x), N)": "self.q_proj(x).unflatten(-1, (-1, N)).permute(0, 3, 1, 2)", "split_heads(self.k_proj(x), G)": "self.k_proj(x).unflatten(-1, (-1, G)).permute(0, 3, 1, 2)", "split_heads(self.v_proj(x), G)": "self.v_proj(x).unflatten(-1, (-1, G)).permute(0, 3, 1, 2)"}
      - {"split_heads(self.q_proj(x), N)": "self.q_proj(x).unflatten(-1, (-1, N)).permute(0, 3, 1, 2)", "split_heads(self.k_proj(x), G)": "self.k_proj(x).unflatten(-1, (-1, G)).permute(0, 3, 1, 2)", "split_heads(self.v_proj(x), G)": "self.v_proj(x).unflatten(-1, (-1, G)).permute(0, 3, 1, 2)", "merge_heads(heads)": "heads.permute(0, 2, 3, 1).flatten(2)"}
      - {"merge_heads(heads)": "heads.permute(0, 2, 3, 1).flatten(2)"}
  - id: llama-positions-in-float16
    severity: minor
    explanation: The positions are held in the dtype of x, and float16 cannot hold every whole number past 2,048. Keep them as integers.
    edits:
      - {"torch.arange(S, S + T, device=x.device)": "torch.arange(S, S + T, device=x.device).to(x.dtype)"}

Llama:
  - id: llama-caches-ignored
    severity: major
    explanation: The caches never reach the blocks, so every call starts a new text.
    edits:
      - {"block(x, None if caches is None else caches[i])": "block(x)"}
  - id: llama-one-cache-for-all
    severity: moderate
    explanation: A block is given another block's cache. Each block has its own projections, and so its own keys and values.
    edits:
      - {"caches[i]": "caches[0]"}
      - {"caches[i]": "caches[-1]"}
      - {"None if caches is None else caches[i]": "longer[-1] if longer else caches and caches[0]"}
  - id: llama-returns-old-caches
    severity: moderate
    explanation: The caches that came in are returned, so the new tokens are forgotten. Each block hands back a longer one.
    edits:
      - {"self.head(self.final_norm(x)), longer": "self.head(self.final_norm(x)), caches or longer"}
  - id: llama-no-final-norm
    severity: moderate
    explanation: The head reads states that were never normalised. Pre-norm blocks normalise only what goes into their sublayers.
    edits:
      - {"self.final_norm(x)": "x"}
  - id: llama-head-always-tied
    severity: minor
    explanation: The logits come from the token table even when the model has a head of its own. The constructor has already tied the head where it should be.
    edits:
      - {"self.head(self.final_norm(x))": "self.final_norm(x) @ self.tokens.weight.T"}
  - id: llama-last-position-only
    severity: moderate
    explanation: Only the last position's logits are returned. Every new token should get its own.
    edits:
      - {"self.final_norm(x)": "self.final_norm(x[:, -1:])"}
      - {"self.final_norm(x)": "self.final_norm(x[:, -1])"}
  - id: llama-blocks-not-chained
    severity: major
    explanation: Only the last block has any effect on the logits, because each block is given the embeddings.
    edits:
      - {"x, cache = block(x, None if caches is None else caches[i])": "out, cache = block(x, None if caches is None else caches[i])", "self.final_norm(x)": "self.final_norm(out)"}
  - id: llama-model-keeps-its-caches
    severity: minor
    explanation: The model keeps its caches between calls, so a new text goes on from the last one. With None it must start afresh.
    edits:
      - {"longer = []": "caches = caches or getattr(self, 'kept', None)\nlonger = self.kept = []"}
  - id: llama-caches-modified
    severity: minor
    explanation: The longer caches are written into the caller's list, who can then no longer go back to the shorter text. Collect them in a new list.
    edits:
      - {"longer = []": "longer = caches or [None] * len(self.blocks)", "longer.append(cache)": "longer[i] = cache"}
  - id: llama-embeddings-scaled
    severity: minor
    explanation: The token embeddings are multiplied by sqrt(D). The original Transformer does that, but LLaMA does not.
    edits:
      - {"self.tokens(ids)": "self.tokens(ids) * self.tokens.embedding_dim**0.5"}
  - id: llama-residual-twice
    severity: moderate
    explanation: Each block's input is added to its output. A Block already holds its own residual connections.
    edits:
      - {"x, cache = block(x, None if caches is None else caches[i])": "out, cache = block(x, None if caches is None else caches[i])", "longer.append(cache)": "longer.append(cache)\nx = x + out"}
  - id: llama-probabilities
    severity: moderate
    explanation: The result has been through a softmax. A model returns logits; the loss and the sampler apply the softmax themselves.
    edits:
      - {"self.head(self.final_norm(x))": "self.head(self.final_norm(x)).softmax(-1)"}
      - {"self.head(self.final_norm(x))": "self.head(self.final_norm(x)).log_softmax(-1)"}
  - id: llama-new-norm
    severity: moderate
    explanation: A norm is made afresh in each call, so its weights are neither learned nor loaded. Use the one that the constructor made.
    edits:
      - {"self.final_norm(x)": "RMSNorm(Config(d_model=x.shape[-1])).to(x)(x)"}

Bart:
  - id: bart-no-position-offset
    severity: minor
    explanation: A position table is read from row 0. BART's tables, the encoder's and the decoder's, start with two unused rows.
    edits:
      - {"torch.arange(source.shape[1], device=source.device) + 2": "torch.arange(source.shape[1], device=source.device)", "torch.arange(T, device=target.device) + 2": "torch.arange(T, device=target.device)"}
      - {"torch.arange(source.shape[1], device=source.device) + 2": "torch.arange(source.shape[1], device=source.device)"}
      - {"torch.arange(T, device=target.device) + 2": "torch.arange(T, device=target.device)"}
  - id: bart-decoder-uses-encoder-layers
    severity: moderate
    explanation: The target is embedded with the encoder's position table or norm. The two stacks share only the token table.
    edits:
      - {"self.decoder_positions(rows)": "self.encoder_positions(rows)"}
      - {"y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))": "y = self.encoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))"}
      - {"y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))": "y = self.encoder_embedding_norm(self.tokens(target) + self.encoder_positions(rows))"}
  - id: bart-no-embedding-norm
    severity: moderate
    explanation: Embeddings enter a stack without being normalised. As in BERT, a post-norm stack has its extra norm at the start.
    edits:
      - {"x = self.encoder_embedding_norm(self.tokens(source) + self.encoder_positions(rows))": "x = (self.tokens(source) + self.encoder_positions(rows))", "y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))": "y = (self.tokens(target) + self.decoder_positions(rows))"}
      - {"x = self.encoder_embedding_norm(self.tokens(source) + self.encoder_positions(rows))": "x = (self.tokens(source) + self.encoder_positions(rows))"}
      - {"y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))": "y = (self.tokens(target) + self.decoder_positions(rows))"}
      - {"y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))": "y = (self.tokens(target) + self.decoder_positions(rows))", "return y @ self.tokens.weight.T": "return self.decoder_embedding_norm(y) @ self.tokens.weight.T"}
  - id: bart-encoder-padding-ignored
    severity: moderate
    explanation: The encoder's blocks attend to the padding, so the memory of the real tokens depends on it.
    edits:
      - {"block(x, mask)": "block(x)"}
  - id: bart-memory-padding-ignored
    severity: moderate
    explanation: Cross-attention reads the memory at padded positions. The encoder leaves states there, so the decoder has to block them as well.
    edits:
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal, memory=memory)"}
  - id: bart-padding-reversed
    severity: moderate
    explanation: The real source tokens are blocked and the padding is attended to. Here True means blocked.
    edits:
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else ~padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)", "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, None, :]": "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else ~padding[:, None, None, :]"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else ~padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)"}
      - {"causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, None, :]": "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else ~padding[:, None, None, :]"}
  - id: bart-decoder-sees-the-future
    severity: major
    explanation: The decoder's self-attention has no causal mask, so each target token can read the word that it is meant to predict.
    edits:
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, memory=memory, memory_mask=blocked)"}
  - id: bart-masks-exchanged
    severity: major
    explanation: A mask is on the wrong attention. The causal mask is about the target and the padding is about the source; which does each attention look at?
    edits:
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, blocked, memory=memory, memory_mask=causal)"}
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal, memory=memory, memory_mask=causal)"}
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal if blocked is None else causal | blocked, memory=memory, memory_mask=blocked)"}
  - id: bart-memory-unused
    severity: major
    explanation: The memory never reaches the blocks, so cross-attention looks at the target and the source has no effect.
    edits:
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal)"}
  - id: bart-encoder-causal
    severity: moderate
    explanation: Source tokens cannot see the tokens after them. The whole source is known from the start; only the decoder is causal.
    edits:
      - {"block(x, mask)": "block(x, (rows > rows[:, None]) if mask is None else mask | (rows > rows[:, None]))"}
  - id: bart-gradient-cut
    severity: minor
    explanation: The logits are right, but the memory or the tied head is cut off from the gradient, so part of the model would not learn.
    edits:
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal, memory=memory.detach(), memory_mask=blocked)"}
      - {"self.tokens.weight.T": "self.tokens.weight.detach().T"}
  - id: bart-device
    severity: minor
    explanation: The positions or the causal mask stay on the CPU while the model is on another device. New tensors should follow the input.
    error: DeviceMismatch
    edits:
      - {"torch.arange(source.shape[1], device=source.device)": "torch.arange(source.shape[1])"}
      - {"causal_mask(T, device=target.device)": "causal_mask(T)"}
  - id: bart-padding-lacks-axes
    severity: moderate
    explanation: The padding's axes land in the wrong places. It is about keys, and broadcasting lines axes up from the right of the scores (B, N, T, S).
    edits:
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else padding\nfor block in self.encoder_blocks:\n    x = block(x, mask)", "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, None, :]": "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else padding[:, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)", "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, None, :]": "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, :]"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else padding[:, None, :, None]\nfor block in self.encoder_blocks:\n    x = block(x, mask)", "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, None, :]": "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, :, None]"}
      - {"causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding[:, None, None, :]": "causal = causal_mask(T, device=target.device)\nblocked = None if padding is None else padding"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else padding\nfor block in self.encoder_blocks:\n    x = block(x, mask)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else padding[:, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = None if padding is None else padding[:, None, :, None]\nfor block in self.encoder_blocks:\n    x = block(x, mask)"}
  - id: bart-padding-from-ids
    severity: moderate
    explanation: Token 0 or 1 is treated as padding. Only the padding argument says what is padding; any id may be a real word.
    edits:
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = (source == 1 if padding is None else padding)[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)": "mask = (source == 0 if padding is None else padding)[:, None, None, :]\nfor block in self.encoder_blocks:\n    x = block(x, mask)"}
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal | (target == 0)[:, None, None], memory=memory, memory_mask=blocked)"}
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal | (target == 1)[:, None, None], memory=memory, memory_mask=blocked)"}
  - id: bart-mask-first-block-only
    severity: moderate
    explanation: Only the first block of a stack gets a mask. One open block is enough to let the padding or the future in.
    edits:
      - {"x = block(x, mask)": "x, mask = block(x, mask), None"}
      - {"y = block(y, causal, memory=memory, memory_mask=blocked)": "y, causal = block(y, causal, memory=memory, memory_mask=blocked), None"}
      - {"y = block(y, causal, memory=memory, memory_mask=blocked)": "y, blocked = block(y, causal, memory=memory, memory_mask=blocked), None"}
  - id: bart-causal-on-one-path
    severity: moderate
    explanation: The decoder is causal only when there is no padding, or only when there is. The two masks are independent of each other.
    edits:
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, causal if padding is None else None, memory=memory, memory_mask=blocked)"}
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, None if padding is None else causal, memory=memory, memory_mask=blocked)"}
  - id: bart-causal-mask-reversed
    severity: major
    explanation: In the decoder the past is blocked and the future is open. Here True means blocked.
    edits:
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, ~causal, memory=memory, memory_mask=blocked)"}
  - id: bart-blocks-not-chained
    severity: major
    explanation: Only the last block has any effect, because each block is given the embeddings.
    edits:
      - {"x = block(x, mask)": "out = block(x, mask)", "return x": "return out", "y = block(y, causal, memory=memory, memory_mask=blocked)": "out = block(y, causal, memory=memory, memory_mask=blocked)", "return y @ self.tokens.weight.T": "return out @ self.tokens.weight.T"}
      - {"x = block(x, mask)": "out = block(x, mask)", "return x": "return out"}
      - {"y = block(y, causal, memory=memory, memory_mask=blocked)": "out = block(y, causal, memory=memory, memory_mask=blocked)", "return y @ self.tokens.weight.T": "return out @ self.tokens.weight.T"}
  - id: bart-target-shifted
    severity: moderate
    explanation: The target is shifted by one token before it is embedded. Shifting belongs to the training code; the model reads the target as it is given.
    edits:
      - {"self.tokens(target)": "self.tokens(target.roll(1, dims=1))"}
      - {"self.tokens(target)": "self.tokens(nn.functional.pad(target[:, :-1], (1, 0)))"}
  - id: bart-embeddings-scaled
    severity: minor
    explanation: The token embeddings are multiplied by sqrt(D). The original Transformer does that, but BART does not.
    edits:
      - {"self.tokens(source)": "self.tokens(source) * self.tokens.embedding_dim**0.5", "self.tokens(target)": "self.tokens(target) * self.tokens.embedding_dim**0.5"}
      - {"self.tokens(source)": "self.tokens(source) * self.tokens.embedding_dim**0.5"}
      - {"self.tokens(target)": "self.tokens(target) * self.tokens.embedding_dim**0.5"}
  - id: bart-no-positions
    severity: major
    explanation: A stack's position embeddings are never added. Attention alone cannot tell the order of its tokens.
    edits:
      - {"self.tokens(source) + self.encoder_positions(rows)": "self.tokens(source)", "self.tokens(target) + self.decoder_positions(rows)": "self.tokens(target)"}
      - {"self.tokens(source) + self.encoder_positions(rows)": "self.tokens(source)"}
      - {"self.tokens(target) + self.decoder_positions(rows)": "self.tokens(target)"}
  - id: bart-fill-not-low-enough
    severity: minor
    explanation: Blocked keys have a fixed number taken off their scores, so a high enough score still gets through. Pass the boolean mask as the mask, not as a bias.
    edits:
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask.to(x.dtype) * -1e4)", "block(y, causal, memory=memory, memory_mask=blocked)": "block(y, bias=causal.to(y.dtype) * -1e4, memory=memory, memory_mask=blocked)"}
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask.to(x.dtype) * -1e4)"}
      - {"block(y, causal, memory=memory, memory_mask=blocked)": "block(y, bias=causal.to(y.dtype) * -1e4, memory=memory, memory_mask=blocked)"}
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask.to(x.dtype) * -1e6)", "block(y, causal, memory=memory, memory_mask=blocked)": "block(y, bias=causal.to(y.dtype) * -1e6, memory=memory, memory_mask=blocked)"}
  - id: bart-fill-overflows-float16
    severity: minor
    explanation: The number that blocks a score does not fit in float16, whose range ends at 65504. Block takes the boolean mask as it is.
    error: 'Half without overflow'
    edits:
      - {"block(x, mask)": "block(x, bias=None if mask is None else x.new_zeros(mask.shape).masked_fill(mask, -1e9))", "block(y, causal, memory=memory, memory_mask=blocked)": "block(y, bias=y.new_zeros(causal.shape).masked_fill(causal, -1e9), memory=memory, memory_mask=blocked)"}
  - id: bart-float32-mixed-in
    severity: minor
    explanation: A float32 tensor, such as a mask turned into numbers, is mixed into a float16 model. Block takes the boolean mask as it is.
    error: 'Half.*[Ff]loat|[Ff]loat.*Half'
    edits:
      - {"block(x, mask)": "block(x, bias=None if mask is None else mask * -1e9)", "block(y, causal, memory=memory, memory_mask=blocked)": "block(y, bias=causal * -1e9, memory=memory, memory_mask=blocked)"}
  - id: bart-new-norm
    severity: moderate
    explanation: A norm is made afresh in each call, so its weights are neither learned nor loaded. Use the one that the constructor made.
    edits:
      - {"x = self.encoder_embedding_norm(self.tokens(source) + self.encoder_positions(rows))": "x = nn.LayerNorm(self.tokens.weight.shape[1]).to(self.tokens.weight)(self.tokens(source) + self.encoder_positions(rows))", "y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))": "y = nn.LayerNorm(self.tokens.weight.shape[1]).to(self.tokens.weight)(self.tokens(target) + self.decoder_positions(rows))"}
      - {"x = self.encoder_embedding_norm(self.tokens(source) + self.encoder_positions(rows))": "x = nn.LayerNorm(self.tokens.weight.shape[1]).to(self.tokens.weight)(self.tokens(source) + self.encoder_positions(rows))"}
      - {"y = self.decoder_embedding_norm(self.tokens(target) + self.decoder_positions(rows))": "y = nn.LayerNorm(self.tokens.weight.shape[1]).to(self.tokens.weight)(self.tokens(target) + self.decoder_positions(rows))"}

relative_buckets:
  - id: buckets-sides-exchanged
    severity: moderate
    explanation: With bidirectional buckets, the past is in the upper half. An offset is the key's position minus the query's, and the upper half is for positive ones.
    edits:
      - {"m * (offsets > 0)": "m * (offsets < 0)"}
      - {"m * (offsets > 0)": "m * (offsets < 0)", "(-offsets).clamp(min=0)": "offsets.clamp(min=0)"}
  - id: buckets-zero-is-future
    severity: minor
    explanation: Offset 0 lands in the upper half. A token's offset from itself is not positive.
    edits:
      - {"offsets > 0": "offsets >= 0"}
  - id: buckets-no-direction
    severity: moderate
    explanation: With bidirectional buckets, a key before the query shares a bucket with one as far after it, so the encoder cannot tell left from right.
    edits:
      - {"m * (offsets > 0)": "0"}
  - id: buckets-not-halved
    severity: moderate
    explanation: Each side uses all n_buckets, so the upper side runs past the end of the table. The two sides share them.
    edits:
      - {"m = n_buckets // 2": "m = n_buckets"}
  - id: buckets-always-halved
    severity: moderate
    explanation: Buckets that are not bidirectional use only half of the table. A decoder has no future to keep the other half for.
    edits:
      - {"m = n_buckets": "m = n_buckets // 2"}
  - id: buckets-future-has-a-distance
    severity: minor
    explanation: When not bidirectional, positive offsets get buckets of their own. Only keys in the past have a distance there.
    edits:
      - {"(-offsets).clamp(min=0)": "offsets.abs()"}
      - {"(-offsets).clamp(min=0)": "offsets.clamp(min=0)"}
      - {"(-offsets).clamp(min=0)": "-offsets"}
  - id: buckets-not-capped
    severity: minor
    explanation: Distances from max_distance on run past the last bucket of their side. All of them should share it.
    edits:
      - {"(e + ((m - e) * share).long()).clamp(max=m - 1)": "(e + ((m - e) * share).long())"}
      - {"(e + ((m - e) * share).long()).clamp(max=m - 1)": "(e + ((m - e) * share).long()).clamp(max=m)"}
      - {"(e + ((m - e) * share).long()).clamp(max=m - 1)": "(e + ((m - e) * share).long()).clamp(max=n_buckets - 1)"}
  - id: buckets-rounded
    severity: minor
    explanation: Far distances sometimes land one bucket too high. The formula rounds down.
    edits:
      - {"((m - e) * share).long()": "((m - e) * share).round().long()"}
      - {"((m - e) * share).long()": "((m - e) * share).ceil().long()"}
  - id: buckets-wrong-log-range
    severity: minor
    explanation: The wide buckets grow at the wrong rate. The ratio of logarithms should be 0 at distance e, and 1 at the max_distance that was passed.
    edits:
      - {"math.log(max_distance / e)": "math.log(max_distance)"}
      - {"math.log(max_distance / e)": "math.log(128 / e)"}
      - {"n.clamp(min=e) / e": "n.clamp(min=e) // e"}
  - id: buckets-not-integers
    severity: minor
    explanation: The buckets are floating-point numbers. They index a table, so they must be int64.
    edits:
      - {"((m - e) * share).long()": "((m - e) * share).floor()"}
  - id: buckets-device
    severity: minor
    explanation: The buckets, or a tensor that they are made from, stay on the CPU while offsets is on another device. New tensors should follow offsets.
    error: DeviceMismatch
    edits:
      - {"side + torch.where(n < e, n, far)": "side + torch.where(n < e, n, far) + torch.zeros(n.shape, dtype=torch.long)"}
      - {"side + torch.where(n < e, n, far)": "(side + torch.where(n < e, n, far)).cpu()"}

T5:
  - id: t5-offsets-reversed
    severity: moderate
    explanation: The bias is looked up for the query's position minus the key's, which exchanges past and future. Rows are queries and columns are keys.
    edits:
      - {"relative_buckets(s - s[:, None], True, self.n_buckets, self.max_distance)": "relative_buckets(s[:, None] - s, True, self.n_buckets, self.max_distance)", "relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance)": "relative_buckets(t[:, None] - t, False, self.n_buckets, self.max_distance)"}
      - {"relative_buckets(s - s[:, None], True, self.n_buckets, self.max_distance)": "relative_buckets(s[:, None] - s, True, self.n_buckets, self.max_distance)"}
  - id: t5-bias-reshaped
    severity: moderate
    explanation: The bias has the right shape but its numbers are scrambled. The lookup puts the heads last, and reshaping does not move an axis.
    edits:
      - {"self.encoder_bias(buckets).permute(2, 0, 1)": "self.encoder_bias(buckets).reshape(-1, len(s), len(s))", "self.decoder_bias(buckets).permute(2, 0, 1)": "self.decoder_bias(buckets).reshape(-1, len(t), len(t))"}
      - {"self.encoder_bias(buckets).permute(2, 0, 1)": "self.encoder_bias(buckets).reshape(-1, len(s), len(s))"}
      - {"self.decoder_bias(buckets).permute(2, 0, 1)": "self.decoder_bias(buckets).reshape(-1, len(t), len(t))"}
  - id: t5-bias-first-block-only
    severity: moderate
    explanation: Only the first block of a stack gets the bias. Unlike a position embedding, it does not travel with the states; every block needs it.
    edits:
      - {"x = block(x, mask, bias)": "x, bias = block(x, mask, bias), None", "y = block(y, causal, bias, memory, blocked)": "y, bias = block(y, causal, bias, memory, blocked), None"}
      - {"x = block(x, mask, bias)": "x, bias = block(x, mask, bias), None"}
      - {"y = block(y, causal, bias, memory, blocked)": "y, bias = block(y, causal, bias, memory, blocked), None"}
  - id: t5-no-bias
    severity: major
    explanation: The bias does not reach the blocks of a stack. T5 has no other way of knowing where a token is.
    edits:
      - {"block(x, mask, bias)": "block(x, mask)", "block(y, causal, bias, memory, blocked)": "block(y, causal, None, memory, blocked)"}
      - {"block(x, mask, bias)": "block(x, mask)"}
  - id: t5-wrong-kind-of-buckets
    severity: minor
    explanation: Both stacks use the same kind of buckets. One of them looks both ways, and the other only back.
    edits:
      - {"relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance)": "relative_buckets(t - t[:, None], True, self.n_buckets, self.max_distance)"}
      - {"relative_buckets(s - s[:, None], True, self.n_buckets, self.max_distance)": "relative_buckets(s - s[:, None], False, self.n_buckets, self.max_distance)"}
  - id: t5-decoder-uses-encoder-layers
    severity: minor
    explanation: The decoder uses the encoder's bias table or final norm. The two stacks share only the token table.
    edits:
      - {"self.decoder_bias(buckets)": "self.encoder_bias(buckets)"}
      - {"self.decoder_final_norm(y)": "self.encoder_final_norm(y)"}
  - id: t5-default-bucket-sizes
    severity: minor
    explanation: The buckets are computed with a default n_buckets or max_distance. The model has its own.
    edits:
      - {"relative_buckets(s - s[:, None], True, self.n_buckets, self.max_distance)": "relative_buckets(s - s[:, None], True, self.n_buckets)", "relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance)": "relative_buckets(t - t[:, None], False, self.n_buckets)"}
      - {"relative_buckets(s - s[:, None], True, self.n_buckets, self.max_distance)": "relative_buckets(s - s[:, None], True)", "relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance)": "relative_buckets(t - t[:, None], False)"}
      - {"relative_buckets(s - s[:, None], True, self.n_buckets, self.max_distance)": "relative_buckets(s - s[:, None], True, self.n_buckets)"}
      - {"relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance)": "relative_buckets(t - t[:, None], False, self.n_buckets)"}
  - id: t5-logits-scale
    severity: minor
    explanation: The logits are off by a factor of sqrt(D) or its square. Check the step between the final norm and the tied head.
    edits:
      - {"self.decoder_final_norm(y) / math.sqrt(y.shape[-1])": "self.decoder_final_norm(y)"}
      - {"self.decoder_final_norm(y) / math.sqrt(y.shape[-1])": "self.decoder_final_norm(y) * math.sqrt(y.shape[-1])"}
      - {"self.decoder_final_norm(y) / math.sqrt(y.shape[-1])": "self.decoder_final_norm(y) / y.shape[-1]"}
      - {"self.decoder_final_norm(y) / math.sqrt(y.shape[-1])": "self.decoder_final_norm(y / math.sqrt(y.shape[-1]))"}
  - id: t5-no-final-norm
    severity: moderate
    explanation: A stack ends without its final norm. Both are pre-norm, so each needs one.
    edits:
      - {"return self.encoder_final_norm(x)": "return x"}
      - {"self.decoder_final_norm(y)": "y"}
      - {"return self.encoder_final_norm(x)": "return x", "self.decoder_final_norm(y)": "y"}
  - id: t5-decoder-sees-the-future
    severity: major
    explanation: The decoder's self-attention has no causal mask. Putting the future in bucket 0 gives it a bias, but does not block it.
    edits:
      - {"block(y, causal, bias, memory, blocked)": "block(y, None, bias, memory, blocked)"}
  - id: t5-padding-ignored
    severity: moderate
    explanation: The source's padding is attended to. It has to be blocked in the encoder's self-attention and in the decoder's cross-attention.
    edits:
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal, bias, memory)"}
      - {"block(x, mask, bias)": "block(x, None, bias)"}
      - {"block(x, mask, bias)": "block(x, None, bias)", "block(y, causal, bias, memory, blocked)": "block(y, causal, bias, memory)"}
  - id: t5-device
    severity: minor
    explanation: The offsets or the causal mask stay on the CPU while the model is on another device. New tensors should follow the input.
    error: DeviceMismatch
    edits:
      - {"torch.arange(source.shape[1], device=source.device)": "torch.arange(source.shape[1])"}
      - {"causal_mask(len(t), device=target.device)": "causal_mask(len(t))"}
  - id: t5-padding-reversed
    severity: moderate
    explanation: The real source tokens are blocked and the padding is attended to. Here True means blocked.
    edits:
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else ~padding[:, None, None, :]\nx = self.tokens(source)", "blocked = None if padding is None else padding[:, None, None, :]\ny = self.tokens(target)": "blocked = None if padding is None else ~padding[:, None, None, :]\ny = self.tokens(target)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else ~padding[:, None, None, :]\nx = self.tokens(source)"}
      - {"blocked = None if padding is None else padding[:, None, None, :]\ny = self.tokens(target)": "blocked = None if padding is None else ~padding[:, None, None, :]\ny = self.tokens(target)"}
  - id: t5-padding-lacks-axes
    severity: moderate
    explanation: The padding's axes land in the wrong places. It is about keys, and broadcasting lines axes up from the right of the scores (B, N, T, S).
    edits:
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else padding\nx = self.tokens(source)", "blocked = None if padding is None else padding[:, None, None, :]\ny = self.tokens(target)": "blocked = None if padding is None else padding\ny = self.tokens(target)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else padding[:, None, :]\nx = self.tokens(source)", "blocked = None if padding is None else padding[:, None, None, :]\ny = self.tokens(target)": "blocked = None if padding is None else padding[:, None, :]\ny = self.tokens(target)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else padding[:, None, :, None]\nx = self.tokens(source)", "blocked = None if padding is None else padding[:, None, None, :]\ny = self.tokens(target)": "blocked = None if padding is None else padding[:, None, :, None]\ny = self.tokens(target)"}
      - {"blocked = None if padding is None else padding[:, None, None, :]\ny = self.tokens(target)": "blocked = None if padding is None else padding\ny = self.tokens(target)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else padding\nx = self.tokens(source)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else padding[:, None, :]\nx = self.tokens(source)"}
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = None if padding is None else padding[:, None, :, None]\nx = self.tokens(source)"}
  - id: t5-padding-from-ids
    severity: moderate
    explanation: Token 0 or 1 is treated as padding. Only the padding argument says what is padding; any id may be a real word.
    edits:
      - {"mask = None if padding is None else padding[:, None, None, :]\nx = self.tokens(source)": "mask = (source == 0 if padding is None else padding)[:, None, None, :]\nx = self.tokens(source)"}
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal | (target == 0)[:, None, None], bias, memory, blocked)"}
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal | (target == 1)[:, None, None], bias, memory, blocked)"}
  - id: t5-mask-first-block-only
    severity: moderate
    explanation: Only the first block of a stack gets a mask. One open block is enough to let the padding or the future in.
    edits:
      - {"x = block(x, mask, bias)": "x, mask = block(x, mask, bias), None"}
      - {"y = block(y, causal, bias, memory, blocked)": "y, causal = block(y, causal, bias, memory, blocked), None"}
      - {"y = block(y, causal, bias, memory, blocked)": "y, blocked = block(y, causal, bias, memory, blocked), None"}
  - id: t5-causal-on-one-path
    severity: moderate
    explanation: The decoder is causal only when there is no padding, or only when there is. The two masks are independent of each other.
    edits:
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal if padding is None else None, bias, memory, blocked)"}
      - {"block(y, causal, bias, memory, blocked)": "block(y, None if padding is None else causal, bias, memory, blocked)"}
  - id: t5-causal-mask-reversed
    severity: major
    explanation: In the decoder the past is blocked and the future is open. Here True means blocked.
    edits:
      - {"block(y, causal, bias, memory, blocked)": "block(y, ~causal, bias, memory, blocked)"}
  - id: t5-blocks-not-chained
    severity: major
    explanation: Only the last block has any effect, because each block is given the embeddings.
    edits:
      - {"x = block(x, mask, bias)": "out = block(x, mask, bias)", "self.encoder_final_norm(x)": "self.encoder_final_norm(out)", "y = block(y, causal, bias, memory, blocked)": "out = block(y, causal, bias, memory, blocked)", "self.decoder_final_norm(y)": "self.decoder_final_norm(out)"}
      - {"x = block(x, mask, bias)": "out = block(x, mask, bias)", "self.encoder_final_norm(x)": "self.encoder_final_norm(out)"}
      - {"y = block(y, causal, bias, memory, blocked)": "out = block(y, causal, bias, memory, blocked)", "self.decoder_final_norm(y)": "self.decoder_final_norm(out)"}
  - id: t5-target-shifted
    severity: moderate
    explanation: The target is shifted by one token before it is embedded. Shifting belongs to the training code; the model reads the target as it is given.
    edits:
      - {"self.tokens(target)": "self.tokens(target.roll(1, dims=1))"}
      - {"self.tokens(target)": "self.tokens(nn.functional.pad(target[:, :-1], (1, 0)))"}
  - id: t5-embeddings-scaled
    severity: minor
    explanation: The token embeddings are multiplied by sqrt(D). The original Transformer does that, but T5 does not.
    edits:
      - {"self.tokens(source)": "self.tokens(source) * self.tokens.embedding_dim**0.5", "self.tokens(target)": "self.tokens(target) * self.tokens.embedding_dim**0.5"}
      - {"self.tokens(source)": "self.tokens(source) * self.tokens.embedding_dim**0.5"}
      - {"self.tokens(target)": "self.tokens(target) * self.tokens.embedding_dim**0.5"}
  - id: t5-masks-exchanged
    severity: major
    explanation: A mask is on the wrong attention. The causal mask is about the target and the padding is about the source; which does each attention look at?
    edits:
      - {"block(y, causal, bias, memory, blocked)": "block(y, blocked, bias, memory, causal)"}
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal, bias, memory, causal)"}
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal if blocked is None else causal | blocked, bias, memory, blocked)"}
  - id: t5-memory-unused
    severity: major
    explanation: The memory never reaches the blocks, so cross-attention looks at the target and the source has no effect.
    edits:
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal, bias)"}
  - id: t5-encoder-causal
    severity: moderate
    explanation: Source tokens cannot see the tokens after them. The whole source is known from the start; only the decoder is causal.
    edits:
      - {"block(x, mask, bias)": "block(x, (s > s[:, None]) if mask is None else mask | (s > s[:, None]), bias)"}
  - id: t5-gradient-cut
    severity: minor
    explanation: The logits are right, but the memory, a bias table or the tied head is cut off from the gradient, so part of the model would not learn.
    edits:
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal, bias, memory.detach(), blocked)"}
      - {"self.tokens.weight.T": "self.tokens.weight.detach().T"}
      - {"block(x, mask, bias)": "block(x, mask, bias.detach())", "block(y, causal, bias, memory, blocked)": "block(y, causal, bias.detach(), memory, blocked)"}
  - id: t5-decoder-bias-has-no-effect
    severity: moderate
    explanation: The decoder's bias changes nothing. Either it does not reach the blocks, or the offsets are i - j, which puts the whole past in bucket 0.
    edits:
      - {"relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance)": "relative_buckets(t[:, None] - t, False, self.n_buckets, self.max_distance)"}
      - {"block(y, causal, bias, memory, blocked)": "block(y, causal, None, memory, blocked)"}
  - id: t5-fill-not-low-enough
    severity: minor
    explanation: Blocked keys have a fixed number taken off their scores, so a high enough score still gets through. Pass the boolean mask as the mask, not as a bias.
    edits:
      - {"block(x, mask, bias)": "block(x, None, bias if mask is None else bias + mask.to(x.dtype) * -1e4)", "block(y, causal, bias, memory, blocked)": "block(y, None, bias + causal.to(y.dtype) * -1e4, memory, blocked)"}
      - {"block(x, mask, bias)": "block(x, None, bias if mask is None else bias + mask.to(x.dtype) * -1e4)"}
      - {"block(y, causal, bias, memory, blocked)": "block(y, None, bias + causal.to(y.dtype) * -1e4, memory, blocked)"}
      - {"block(x, mask, bias)": "block(x, None, bias if mask is None else bias + mask.to(x.dtype) * -1e6)", "block(y, causal, bias, memory, blocked)": "block(y, None, bias + causal.to(y.dtype) * -1e6, memory, blocked)"}
  - id: t5-fill-overflows-float16
    severity: minor
    explanation: The number that blocks a score does not fit in float16, whose range ends at 65504. Block takes the boolean mask as it is.
    error: 'Half without overflow'
    edits:
      - {"block(x, mask, bias)": "block(x, None, bias if mask is None else bias + x.new_zeros(mask.shape).masked_fill(mask, -1e9))", "block(y, causal, bias, memory, blocked)": "block(y, None, bias + y.new_zeros(causal.shape).masked_fill(causal, -1e9), memory, blocked)"}
  - id: t5-float32-mixed-in
    severity: minor
    explanation: A float32 tensor, such as a mask turned into numbers, is mixed into a float16 model. Block takes the boolean mask as it is.
    error: 'Half.*[Ff]loat|[Ff]loat.*Half'
    edits:
      - {"block(x, mask, bias)": "block(x, None, bias if mask is None else bias + mask * -1e9)", "block(y, causal, bias, memory, blocked)": "block(y, None, bias + causal * -1e9, memory, blocked)"}
  - id: t5-new-norm
    severity: moderate
    explanation: A norm is made afresh in each call, so its weights are neither learned nor loaded. Use the one that the constructor made.
    edits:
      - {"self.encoder_final_norm(x)": "RMSNorm(Config(d_model=x.shape[-1])).to(x)(x)", "self.decoder_final_norm(y)": "RMSNorm(Config(d_model=y.shape[-1])).to(y)(y)"}
      - {"self.encoder_final_norm(x)": "RMSNorm(Config(d_model=x.shape[-1])).to(x)(x)"}
      - {"self.decoder_final_norm(y)": "RMSNorm(Config(d_model=y.shape[-1])).to(y)(y)"}

read_card:
  - id: card-vit-is-post-norm
    severity: minor
    explanation: ViT is given BERT's placement of the norm. Both are encoders, but compare what their constructors pass to Block.
    edits:
      - {"(\"encoder\", \"learned\", \"layer\", \"pre\")": "(\"encoder\", \"learned\", \"layer\", \"post\")"}
  - id: card-bart-is-pre-norm
    severity: minor
    explanation: BART is reported as pre-norm. Look at what its constructor passes to Block, and where its extra norms are.
    edits:
      - {"(\"encoder-decoder\", \"learned\", \"layer\", \"post\")": "(\"encoder-decoder\", \"learned\", \"layer\", \"pre\")"}
  - id: card-t5-has-layer-norm
    severity: minor
    explanation: T5 is reported with LayerNorm. Its config.json says layer_norm_epsilon, but which norm does its constructor use?
    edits:
      - {"(\"encoder-decoder\", \"relative\", \"rms\", \"pre\")": "(\"encoder-decoder\", \"relative\", \"layer\", \"pre\")"}
  - id: card-one-head-is-multi-query
    severity: minor
    explanation: A model with a single query head is called multi-query. That head shares its keys and values with nobody.
    edits:
      - {"if G < N:\n    attention = \"multi-query\" if G == 1 else \"grouped-query\"": "if G < N or G == 1:\n    attention = \"multi-query\" if G == 1 else \"grouped-query\""}
  - id: card-no-multi-query
    severity: minor
    explanation: Several query heads on one key and value head are called grouped-query. That extreme has its own name.
    edits:
      - {"\"multi-query\" if G == 1 else \"grouped-query\"": "\"grouped-query\""}
  - id: card-key-means-grouped
    severity: moderate
    explanation: A card with as many key and value heads as query heads is called grouped-query. It is the number that counts, not that the key is there.
    edits:
      - {"if G < N:\n    attention = \"multi-query\" if G == 1 else \"grouped-query\"": "if card.get(\"num_key_value_heads\"):\n    attention = \"multi-query\" if G == 1 else \"grouped-query\""}
  - id: card-optional-key
    severity: minor
    explanation: An optional key is used as if it always held a number. It may be missing or None, and the default of dict.get covers only the first case.
    error: 'KeyError: .(num_key_value_heads|head_dim|n_inner|tie_word_embeddings)|TypeError.*NoneType'
    edits:
      - {"card.get(\"num_key_value_heads\") or N": "card.get(\"num_key_value_heads\", N)"}
      - {"card.get(\"num_key_value_heads\") or N": "card[\"num_key_value_heads\"] or N"}
  - id: card-any-model-shares
    severity: minor
    explanation: num_key_value_heads is read for every model. Only LLaMA's constructor can share heads, so model_type decides first.
    edits:
      - {"card[\"model_type\"] == \"llama\"": "\"num_attention_heads\" in card"}
  - id: card-key-not-there
    severity: minor
    explanation: A key is read that the card need not have. Only model_type is always there, and num_attention_heads for LLaMA.
    error: 'KeyError: .(num_attention_heads|n_head|num_heads|encoder_attention_heads|hidden_size)'
    edits:
      - {"card[\"model_type\"] == \"llama\"": "True"}

count_parameters:
  - id: count-no-biases
    severity: moderate
    explanation: Biases of linear layers are left out. In BERT and GPT each has one number for each output.
    edits:
      - {"4 * (D * D + D)": "4 * D * D", "2 * D * d_ff + d_ff + D": "2 * D * d_ff"}
      - {"4 * (D * D + D)": "4 * D * D"}
      - {"2 * D * d_ff + d_ff + D": "2 * D * d_ff"}
  - id: count-layer-norm-without-bias
    severity: minor
    explanation: A LayerNorm is counted as D parameters. It has two vectors, where RMSNorm has one.
    edits:
      - {"norm = 2 * D": "norm = D"}
  - id: count-outer-norm-missing
    severity: minor
    explanation: The norm outside the blocks is left out. Every stack has one, after the embeddings or before the head.
    edits:
      - {"tables * V * D + card[\"num_hidden_layers\"] * per_block + D": "tables * V * D + card[\"num_hidden_layers\"] * per_block", "rows * D + L * (attention + ffn + 2 * norm) + norm": "rows * D + L * (attention + ffn + 2 * norm)"}
      - {"rows * D + L * (attention + ffn + 2 * norm) + norm": "rows * D + L * (attention + ffn + 2 * norm)"}
      - {"tables * V * D + card[\"num_hidden_layers\"] * per_block + D": "tables * V * D + card[\"num_hidden_layers\"] * per_block"}
      - {"rows * D + L * (attention + ffn + 2 * norm) + norm": "rows * D + L * (attention + ffn + 2 * norm) + norm * (card[\"model_type\"] != \"bert\")"}
  - id: count-no-segments
    severity: minor
    explanation: BERT's segment table is left out, or has a fixed size. The card says how many rows it has.
    edits:
      - {"V + card[\"max_position_embeddings\"] + card[\"type_vocab_size\"]": "V + card[\"max_position_embeddings\"]"}
      - {'card["type_vocab_size"]': "2"}
  - id: count-pooler-included
    severity: minor
    explanation: BERT's count includes the pooler, as the published 109,482,240 does. Here the pooler belongs to BertClassifier.
    edits:
      - {"V + card[\"max_position_embeddings\"] + card[\"type_vocab_size\"]": "V + card[\"max_position_embeddings\"] + card[\"type_vocab_size\"] + D + 1"}
  - id: count-tied-head-twice
    severity: moderate
    explanation: A tied head is counted as a second table. It is the token table, used again.
    edits:
      - {'rows = V + card["n_positions"]': 'rows = 2 * V + card["n_positions"]'}
      - {'1 if card.get("tie_word_embeddings") else 2': "2"}
  - id: count-untied-head-missing
    severity: minor
    explanation: LLaMA's head is left out where it has a matrix of its own. What does the card say, and what is the default?
    edits:
      - {'1 if card.get("tie_word_embeddings") else 2': "1"}
      - {'card.get("tie_word_embeddings")': 'card.get("tie_word_embeddings", True)'}
  - id: count-swiglu-two-matrices
    severity: moderate
    explanation: LLaMA's feed-forward layer is counted with two matrices. SwiGLU has a gate as well.
    edits:
      - {"3 * D * d_ff": "2 * D * d_ff"}
  - id: count-grouped-heads-ignored
    severity: minor
    explanation: The key and value projections are counted as wide as the query's. With grouped queries they have fewer heads.
    edits:
      - {"2 * D * G * d": "2 * D * N * d"}
      - {"2 * D * N * d + 2 * D * G * d": "4 * D * D"}
  - id: count-head-dim-ignored
    severity: minor
    explanation: The heads together are taken to be D wide. A card's head_dim may say otherwise.
    edits:
      - {'card.get("head_dim") or D // N': "D // N"}
      - {"2 * D * N * d": "2 * D * D"}
  - id: count-ffn-always-four-times
    severity: minor
    explanation: d_ff is taken to be 4 * D. That is common, but a card may give another width.
    edits:
      - {'card.get("n_inner") or 4 * D': "4 * D"}
      - {"ffn = 2 * D * d_ff + d_ff + D": "ffn = 8 * D * D + 5 * D"}
  - id: count-optional-key
    severity: minor
    explanation: An optional key is used as if it always held a number. It may be missing or None, and the default of dict.get covers only the first case.
    error: 'KeyError: .(num_key_value_heads|head_dim|n_inner|tie_word_embeddings)|TypeError.*NoneType'
    edits:
      - {"card.get(\"num_key_value_heads\") or N": "card.get(\"num_key_value_heads\", N)"}
      - {"card.get(\"num_key_value_heads\") or N": "card[\"num_key_value_heads\"] or N"}
      - {"card.get(\"n_inner\") or 4 * D": "card.get(\"n_inner\", 4 * D)"}
      - {"card.get(\"n_inner\") or 4 * D": "card[\"n_inner\"] or 4 * D"}
      - {"card.get(\"num_key_value_heads\") or N": "card.get(\"num_key_value_heads\", N)", "card.get(\"n_inner\") or 4 * D": "card.get(\"n_inner\", 4 * D)"}

cache_bytes:
  - id: cache-keys-only
    severity: moderate
    explanation: The size is half of what it should be. How many vectors does a head keep for each token?
    edits:
      - {"return 2 * L * width * n_tokens * batch_size * bytes_per_number": "return L * width * n_tokens * batch_size * bytes_per_number"}
  - id: cache-one-block
    severity: major
    explanation: The size is that of one block's cache. Every block has its own.
    edits:
      - {"2 * L * width": "2 * width"}
  - id: cache-query-heads
    severity: moderate
    explanation: The cache is sized by the query heads. Queries are never stored, and with grouped queries there are fewer heads to keep.
    edits:
      - {"width = G * d": "width = N * d"}
      - {"width = G * d": 'width = card["hidden_size"]'}
  - id: cache-head-dim-ignored
    severity: minor
    explanation: A head is taken to be D / N wide. A card's head_dim may say otherwise.
    edits:
      - {"card.get(\"head_dim\") or card[\"hidden_size\"] // N": "card[\"hidden_size\"] // N"}
  - id: cache-argument-ignored
    severity: moderate
    explanation: batch_size or bytes_per_number has no effect on the size.
    edits:
      - {"2 * L * width * n_tokens * batch_size": "2 * L * width * n_tokens"}
      - {"2 * L * width * n_tokens * batch_size * bytes_per_number": "2 * L * width * n_tokens * batch_size"}
      - {"2 * L * width * n_tokens * batch_size * bytes_per_number": "2 * L * width * n_tokens * batch_size * 2"}
  - id: cache-optional-key
    severity: minor
    explanation: An optional key is used as if it always held a number. It may be missing or None, and the default of dict.get covers only the first case.
    error: 'KeyError: .(num_key_value_heads|head_dim|n_inner|tie_word_embeddings)|TypeError.*NoneType'
    edits:
      - {"card.get(\"num_key_value_heads\") or N": "card.get(\"num_key_value_heads\", N)"}
      - {"card.get(\"num_key_value_heads\") or N": "card[\"num_key_value_heads\"] or N"}
      - {"card.get(\"head_dim\") or card[\"hidden_size\"] // N": "card[\"head_dim\"] or card[\"hidden_size\"] // N"}
  - id: cache-tokens-capped
    severity: minor
    explanation: n_tokens is cut to the model's number of positions. The size is that of the text that was asked about.
    edits:
      - {"2 * L * width * n_tokens": "2 * L * width * min(n_tokens, card.get(\"n_positions\", n_tokens))"}
      - {"2 * L * width * n_tokens": "2 * L * width * min(n_tokens, card.get(\"n_positions\") or card[\"max_position_embeddings\"])"}
