format: 1

Bert:
  en: |
    `torch.zeros_like(ids)` makes the default segments with the right shape, dtype and device. They
    are still looked up, because row 0 is a learned vector and not zeros. `p` counts the positions.
    Its embeddings are `(T, D)`, and broadcast over the batch. The norm is applied once, to the sum.

    `padding[:, None, None, :]` is `(B, 1, 1, T)`. That puts the padding on the last axis of the
    scores, the keys, for every head and every query. Each block gets the same `mask`.

    `self.positions.weight[:T]`, for `T` tokens, is another way to get the position embeddings.
  ko: |
    `torch.zeros_like(ids)`는 모양, dtype, 장치가 맞는 기본 세그먼트를 만듭니다. 0번 행도 영벡터가
    아니라 학습된 벡터이므로 기본 세그먼트도 조회해야 합니다. `p`는 위치 번호입니다. 그 임베딩은
    `(T, D)`이고 배치 전체로 브로드캐스팅됩니다. 정규화는 합에 한 번만 적용합니다.

    `padding[:, None, None, :]`의 모양은 `(B, 1, 1, T)`입니다. 이렇게 하면 모든 헤드와 모든 쿼리에서
    패딩이 점수의 마지막 축, 곧 키의 축에 놓입니다. 블록마다 같은 `mask`를 넘깁니다.

    토큰이 `T`개일 때 위치 임베딩은 `self.positions.weight[:T]`로 얻어도 됩니다.

BertClassifier:
  en: |
    `self.bert` gets all three arguments. Without `padding` or `segments` it would still run, but
    it would read the padding as words, or two sentences as one.

    `states[:, 0]` keeps every text and picks position 0, which gives `(B, D)`. `states[0]` would
    pick the first text instead. Then come `pooler`, `tanh` and `head`, read from the inside out.
    There is no softmax, because the result is logits.

    Picking position 0 last is right too, but computes the head for every token.
  ko: |
    `self.bert`에는 세 인자를 모두 넘깁니다. `padding`이나 `segments`가 없어도 실행은 되지만, 패딩을
    단어로 읽거나 두 문장을 한 문장으로 읽게 됩니다.

    `states[:, 0]`은 모든 텍스트에서 0번 위치를 골라 `(B, D)`를 만듭니다. `states[0]`이라고 쓰면 첫
    텍스트를 고르게 됩니다. 그다음은 안쪽 괄호부터 `pooler`, `tanh`, `head` 순서입니다. 결과가
    로짓이므로 소프트맥스는 없습니다.

    0번 위치를 맨 마지막에 골라도 맞지만, 그러면 모든 토큰에 대해 헤드를 계산합니다.

patchify:
  en: |
    The first `reshape` splits `H` and `W` into two axes each. The six axes of `grid` are: picture,
    channel, row of patches, row in the patch, column of patches, and column in the patch.

    `permute(0, 2, 4, 1, 3, 5)` brings the two axes that count patches forward, in reading order.
    Behind them come the channel, row and column of one patch. Only now can the last `reshape` join
    each group, and -1 stands for the number of patches. Without the `permute`, the shape would be
    right and the pixels mixed up.

    `nn.functional.unfold(images, P, stride=P).transpose(1, 2)` gives the same result.
  ko: |
    첫 `reshape`은 `H`와 `W`를 각각 두 축으로 나눕니다. `grid`의 여섯 축은 차례로 그림, 채널, 패치의
    행, 패치 안의 행, 패치의 열, 패치 안의 열입니다.

    `permute(0, 2, 4, 1, 3, 5)`는 패치를 세는 두 축을 읽는 순서대로 앞으로 가져옵니다. 그 뒤에는 패치
    하나의 채널, 행, 열이 옵니다. 이제야 마지막 `reshape`으로 각 묶음을 합칠 수 있고, -1은 패치의
    개수를 대신합니다. `permute`를 빼면 모양은 맞아도 픽셀이 뒤섞입니다.

    `nn.functional.unfold(images, P, stride=P).transpose(1, 2)`로도 같은 결과가 나옵니다.

ViT:
  en: |
    `patches` is the picture as a sentence, `(B, T, D)`. `torch.cat` does not broadcast, so `expand`
    first makes the class token `(B, 1, D)`. It copies nothing, and the gradients of all the
    pictures reach the one parameter.

    The positions are added after joining, so that the class token gets position 0. Every picture
    uses all `1 + T` rows, so `self.positions.weight` needs no lookup. Looking up a `torch.arange`
    is right too.

    The blocks get no mask. The norm treats each token by itself, so it is enough to normalise
    `x[:, 0]`.
  ko: |
    `patches`는 문장이 된 그림으로, 모양은 `(B, T, D)`입니다. `torch.cat`은 브로드캐스팅을 하지
    않으므로 먼저 `expand`로 클래스 토큰을 `(B, 1, D)`로 만듭니다. 복사는 일어나지 않고, 모든 그림의
    기울기가 파라미터 하나에 모입니다.

    위치는 이어 붙인 뒤에 더해야 클래스 토큰이 0번 위치를 받습니다. 어느 그림이든 `1 + T`개의 행을
    모두 쓰므로 조회 없이 `self.positions.weight`를 그대로 더합니다. `torch.arange`로 조회해도 맞습니다.

    블록에는 마스크를 넘기지 않습니다. 정규화는 토큰마다 따로 계산하므로 `x[:, 0]`만 정규화하면
    충분합니다.

GPT:
  en: |
    `x` starts as the token embeddings plus the position embeddings, with no norm: in a pre-norm
    stack that comes last. `mask` is `(T, T)`, and broadcasts over the batch and the heads. It is
    made once, on the device of `ids`, and every block gets it.

    `self.tokens.weight` is `(V, D)`, so `.T` makes it `(D, V)`, and the product is `(B, T, V)`.
    This is the table itself and no copy, so it gets gradients from both of its uses.

    `nn.functional.linear(self.final_norm(x), self.tokens.weight)` is the same head.
  ko: |
    `x`는 토큰 임베딩과 위치 임베딩의 합으로 시작하고, 여기서는 정규화하지 않습니다. 사전 정규화
    스택에서는 정규화가 맨 뒤에 오기 때문입니다. `mask`는 `(T, T)`이고 배치와 헤드로 브로드캐스팅됩니다.
    `ids`의 장치에 한 번만 만들어 모든 블록에 넘깁니다.

    `self.tokens.weight`는 `(V, D)`이므로 `.T`를 붙이면 `(D, V)`가 되고, 곱은 `(B, T, V)`입니다.
    복사본이 아닌 테이블 자체이므로, 쓰인 두 곳 모두에서 기울기를 받습니다.

    `nn.functional.linear(self.final_norm(x), self.tokens.weight)`도 같은 헤드입니다.

LlamaAttention:
  en: |
    `S` is read from the cached keys, and the positions `p` continue from there. Only the new `q`
    and `k` are rotated. The cached keys were rotated when they were new, and values never are.

    `torch.cat` puts the cache first, along axis 2, the tokens. This `(k, v)` is returned with its
    `G` heads, which keeps the cache small. The repeated versions have names of their own.
    `repeat_interleave` gives neighbouring query heads the same key head, where `repeat` would deal
    them out in turn.

    `causal_mask(T, S + T, x.device)` treats the queries as the last `T` positions, so they see the
    whole cache. `attend` divides by `sqrt(d)` itself.
  ko: |
    `S`는 캐시의 키에서 읽고, 위치 `p`는 거기서부터 이어집니다. 회전하는 것은 새 `q`와 `k`뿐입니다.
    캐시의 키는 처음 만들 때 이미 회전했고, 값은 회전하지 않습니다.

    `torch.cat`은 토큰의 축인 2번 축을 따라 캐시를 앞에 놓습니다. 이 `(k, v)`를 헤드가 `G`개인 채로
    반환하므로 캐시가 작게 유지됩니다. 반복한 텐서에는 이름을 따로 붙였습니다. `repeat_interleave`는
    이웃한 쿼리 헤드에 같은 키 헤드를 주지만, `repeat`을 쓰면 번갈아 나누어 주게 됩니다.

    `causal_mask(T, S + T, x.device)`는 쿼리를 마지막 `T`개 위치로 보므로, 쿼리가 캐시 전체를 볼 수
    있습니다. `sqrt(d)`로 나누는 일은 `attend`가 합니다.

Llama:
  en: |
    `x` is the token embeddings alone, because RoPE brings in the positions inside each attention.
    `enumerate` gives the number `i` of each block, which picks that block's own cache. At the start
    of a text `caches` is `None`, and each block gets `None`.

    The returned caches go into a new list, `longer`. Assigning to `caches[i]` would change the
    caller's list. `self.head` works whether or not it is tied: the constructor has seen to that.

    You can also make a list of `None`s first, and `zip` the blocks with the caches.
  ko: |
    위치는 각 어텐션 안에서 RoPE가 반영하므로 `x`는 토큰 임베딩뿐입니다. `enumerate`가 블록의 번호
    `i`를 주고, 이 번호로 그 블록의 캐시를 고릅니다. 텍스트를 처음 시작할 때는 `caches`가 `None`이고,
    각 블록도 `None`을 받습니다.

    반환된 캐시는 새 리스트 `longer`에 모읍니다. `caches[i]`에 대입하면 호출한 쪽의 리스트가
    바뀝니다. 가중치 공유는 생성자가 처리해 두었으므로 `self.head`는 어느 경우에나 그대로 쓰면 됩니다.

    먼저 `None`으로 채운 리스트를 만들고 블록과 캐시를 `zip`으로 묶어도 됩니다.

Bart:
  en: |
    `encode` is BERT without segments. `rows` is the positions plus 2, which skips the two unused
    rows. The blocks are post-norm, so the norm comes first and none follows them.

    `decode` embeds in the same way, with the decoder's own positions and norm. It needs two masks.
    `causal` is `(T, T)`, for self-attention. `blocked` is `(B, 1, 1, S)`, for cross-attention,
    because the memory still has states at the padded places. `memory` is passed by name: the
    third argument of a block is `bias`. The head is tied, as in GPT.

    A slice of the position table's `weight`, from row 2 on, is right too.
  ko: |
    `encode`는 세그먼트가 없는 BERT입니다. `rows`는 위치에 2를 더한 것으로, 쓰지 않는 두 행을
    건너뜁니다. 사후 정규화 블록이므로 정규화는 맨 앞에 오고 블록 뒤에는 없습니다.

    `decode`도 같은 방식으로 임베딩하되 디코더 자신의 위치 테이블과 정규화를 씁니다. 마스크는 두 개가
    필요합니다. `causal`은 `(T, T)`이고 셀프 어텐션에 씁니다. `blocked`는 `(B, 1, 1, S)`이고 크로스
    어텐션에 씁니다. 메모리에는 패딩 자리에도 상태가 남아 있기 때문입니다. 블록의 셋째 인자는
    `bias`이므로 `memory`는 이름을 붙여 넘깁니다. 헤드는 GPT처럼 가중치를 공유합니다.

    위치 테이블의 `weight`를 2번 행부터 잘라 써도 맞습니다.

relative_buckets:
  en: |
    The `if` reduces both cases to a distance `n`, a number of buckets `m`, and `side`, which is
    added at the end. `m * (offsets > 0)` is `m` for later keys and 0 elsewhere. Looking only back,
    `clamp(min=0)` turns the future into distance 0.

    `share` says how far `n` is on the way from `e` to `max_distance`, on a logarithmic scale.
    `clamp(min=e)` keeps 0 out of the logarithm. It also keeps `share` from being negative, so
    `long` rounds down. `clamp(max=m - 1)` puts all larger distances into the last bucket.

    `far` is computed for every entry, and `torch.where` takes it only where `n` is at least `e`.
  ko: |
    `if`는 두 경우를 모두 거리 `n`, 버킷 수 `m`, 마지막에 더할 `side`로 정리합니다.
    `m * (offsets > 0)`은 뒤에 오는 키에서는 `m`, 나머지에서는 0입니다. 과거만 볼 때는
    `clamp(min=0)`이 미래를 거리 0으로 만듭니다.

    `share`는 `n`이 `e`에서 `max_distance`까지 가는 길의 어디쯤인지를 로그 눈금으로 나타냅니다.
    `clamp(min=e)`는 로그에 0이 들어가지 않게 합니다. 그 덕분에 `share`가 음수가 되지 않으므로 `long`이
    내림이 됩니다. `clamp(max=m - 1)`은 그보다 먼 거리를 모두 마지막 버킷에 넣습니다.

    `far`는 모든 원소에 대해 계산하고, `torch.where`가 `n`이 `e` 이상인 곳에서만 그 값을 고릅니다.

T5:
  en: |
    `s - s[:, None]` is a row minus a column, so row `i` and column `j` hold `j - i`: key minus
    query. Looking up `buckets` gives `(S, S, N)`. `permute(2, 0, 1)` moves the heads to the front,
    and keeps the queries before the keys; `transpose(0, 2)` would exchange them. `bias` is made
    once, and every block gets it.

    `decode` does the same with its own table, and with `False` for buckets that look only back. It
    still needs `causal`, because bucket 0 does not block the future. Both stacks are pre-norm, so
    they end in a norm. The division by `sqrt(D)` comes after that norm, which would otherwise undo
    it. Dividing the logits is right too.
  ko: |
    `s - s[:, None]`은 행에서 열을 뺀 것이므로 `i`행 `j`열에 `j - i`, 곧 키의 위치에서 쿼리의 위치를 뺀
    값이 들어갑니다. `buckets`를 조회하면 `(S, S, N)`이 나옵니다. `permute(2, 0, 1)`은 헤드를 맨 앞으로
    옮기면서 쿼리를 키 앞에 그대로 둡니다. `transpose(0, 2)`를 쓰면 둘이 뒤바뀝니다. `bias`는 한 번만
    만들어 모든 블록에 넘깁니다.

    `decode`도 자신의 테이블로 같은 일을 하되, 과거만 보는 버킷을 얻으려고 `False`를 넘깁니다. 0번
    버킷이 미래를 가려 주지는 않으므로 `causal`은 여전히 필요합니다. 두 스택 모두 사전 정규화이므로
    정규화로 끝납니다. `sqrt(D)`로는 그 뒤에 나눕니다. 먼저 나누면 정규화가 그 효과를 없애 버립니다.
    로짓을 나누어도 맞습니다.

read_card:
  en: |
    `parts` is the handout's table as a dict, with four answers for each `model_type`. The `*`
    spreads them into a new tuple, with `attention` at the end. A chain of `if` is right too.

    Only a LLaMA card is asked for its heads, because the others may lack those keys. `get`
    followed by `or N` covers both a missing key and `None`; a default inside `get` would miss the
    second. `G < N` is checked before `G == 1`, so a model with a single head counts as multi-head.
  ko: |
    `parts`는 설명서의 표를 딕셔너리로 옮긴 것으로, `model_type`마다 답이 네 개 들어 있습니다. `*`가
    이를 새 튜플에 펼치고, 끝에 `attention`이 붙습니다. `if`를 이어 써도 맞습니다.

    다른 카드에는 헤드 수의 키가 없을 수 있으므로 LLaMA의 카드에서만 읽습니다. `get` 뒤에 `or N`을
    붙이면 키가 없는 경우와 `None`인 경우를 모두 처리합니다. `get`에 기본값을 넣으면 둘째 경우를
    놓칩니다. `G == 1`보다 `G < N`을 먼저 확인하므로, 헤드가 하나뿐인 모델은 멀티 헤드가 됩니다.

count_parameters:
  en: |
    LLaMA's `per_block` has four terms: the query and output layers, the key and value layers with
    only `G` heads, the three layers of SwiGLU, and two RMSNorms. None has a bias. `N * d` is
    written out, because with `head_dim` it need not be `D`. `tables` is 1 if the head is tied, and
    the last `D` is the final norm.

    BERT and GPT have blocks of the same size, so they differ only in the card's keys and in `rows`,
    the rows of all their tables. `attention` is four layers with biases. In `ffn`, the two biases
    are `d_ff` and `D`. A LayerNorm has a weight and a bias, and one stands outside the blocks.
  ko: |
    LLaMA의 `per_block`은 네 항으로 이루어집니다. 쿼리와 출력의 층, 헤드가 `G`개뿐인 키와 값의 층,
    SwiGLU의 세 층, RMSNorm 두 개입니다. 어디에도 편향은 없습니다. `head_dim`이 있으면 `N * d`가 `D`와
    다를 수 있어서 풀어 썼습니다. 헤드가 가중치를 공유하면 `tables`는 1이고, 맨 끝의 `D`는 마지막
    정규화입니다.

    BERT와 GPT는 블록의 크기가 같아서, 카드의 키와 모든 테이블의 행 수인 `rows`만 다릅니다.
    `attention`은 편향이 있는 층 네 개입니다. `ffn`에서 두 편향은 `d_ff`와 `D`입니다. LayerNorm에는
    가중치와 편향이 있고, 블록 바깥에도 LayerNorm이 하나 있습니다.

cache_bytes:
  en: |
    `width` is how many numbers the keys of one token take in one block. In GPT every head has its
    own, so that is the model's width. In LLaMA it is `G * d`. The default of `d` divides by `N`,
    not by `G`: sharing makes the heads fewer, not wider. `//` keeps the result an int.

    The 2 in the last line counts a key and a value, and has nothing to do with `bytes_per_number`.
    The rest multiplies by the `L` blocks, the tokens and the texts. Queries are not cached, because
    later tokens never use them.
  ko: |
    `width`는 블록 하나에서 토큰 하나의 키가 차지하는 숫자의 개수입니다. GPT에서는 헤드마다 키가 따로
    있으므로 모델의 차원과 같습니다. LLaMA에서는 `G * d`입니다. `d`의 기본값은 `G`가 아니라 `N`으로
    나누어 구합니다. 헤드를 공유하면 개수가 줄 뿐 차원이 커지지는 않기 때문입니다. `//`를 쓰므로 결과가
    int로 남습니다.

    마지막 줄의 2는 키 하나와 값 하나를 센 것이고 `bytes_per_number`와는 관계가 없습니다. 여기에 블록 수
    `L`, 토큰 수, 텍스트 수를 곱합니다. 쿼리는 뒤의 토큰이 쓸 일이 없으므로 캐시에 넣지 않습니다.
