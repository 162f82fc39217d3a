format: 1
rms_norm:
  en: |
    `wide` is `x` in a dtype of at least float32. float16 ends at 65504, so 300 squared would be
    `inf` there, and the token would come out as zeros. `promote_types` leaves float64 as it is.

    `mean_square` holds one number for each token. `keepdim=True` makes it `(..., 1)`, so that each
    token is divided by its own number. `eps` goes inside the root, and saves a token of zeros from
    0 / 0.

    `normed` is small again, so it can go back to the dtype of `x` before the gain is applied.
    Multiplying by `torch.rsqrt(mean_square + eps)` is a common way to write the same division.
  ko: |
    `wide`는 `x`를 float32 이상의 dtype으로 바꾼 것입니다. float16은 65504까지만 담을 수 있어서, 그대로 계산하면
    300의 제곱이 `inf`가 되고 토큰이 모두 0으로 나옵니다. `promote_types`를 쓰면 float64는 그대로 유지됩니다.

    `mean_square`에는 토큰마다 수가 하나씩 들어 있습니다. `keepdim=True`로 모양을 `(..., 1)`로 두었으므로 각 토큰이
    자기 값으로 나뉩니다. `eps`는 제곱근 안에 들어가며, 0뿐인 토큰이 0 / 0이 되는 것을 막습니다.

    `normed`는 다시 작은 값이므로, `x`의 dtype으로 되돌린 뒤 게인을 곱합니다. 나누는 대신
    `torch.rsqrt(mean_square + eps)`를 곱하는 방법도 많이 씁니다.
swiglu:
  en: |
    Both branches start from the same `x`, and both are `(..., H)`. Only `gate` goes through `F.silu`.
    The other branch, `x @ W_up`, stays linear.

    `hidden` is their product, entry by entry. The brackets are needed: Python ranks `*` and `@`
    equally, so without them it would work out `gate * x` first. `W_down` then leads back from `H`
    features to `D`.

    `z * torch.sigmoid(z)` is as good as `F.silu(z)`. A sigmoid written as `exp(z) / (1 + exp(z))`
    is not, because it gives `inf / inf` near 1000.
  ko: |
    두 갈래는 같은 `x`에서 시작하고, 둘 다 `(..., H)`입니다. `F.silu`를 거치는 것은 `gate`뿐이고, 다른 갈래인
    `x @ W_up`은 선형으로 남습니다.

    `hidden`은 두 갈래를 원소별로 곱한 것입니다. 여기서 괄호는 꼭 필요합니다. 파이썬에서 `*` 연산과 `@` 연산은
    우선순위가 같아서, 괄호가 없으면 `gate * x`를 먼저 계산하기 때문입니다. 마지막으로 `W_down`이 특징 `H`개를
    다시 `D`개로 바꿉니다.

    `F.silu(z)` 대신 `z * torch.sigmoid(z)`라고 써도 됩니다. 하지만 시그모이드를 `exp(z) / (1 + exp(z))`로 직접
    계산하면 1000 근처에서 `inf / inf`가 됩니다.
route_top_k:
  en: |
    `topk` does the choosing. `best` holds each token's `k` highest logits and `experts` their
    indices, both `(..., k)` and already with the highest first.

    The softmax comes afterwards, and sees only `best`. So the experts that lost take no share, and
    `weights` sums to 1. `torch.softmax` subtracts each row's largest entry by itself, which makes
    logits near 1000 safe. The gradient flows back through `best` to the chosen logits.

    You can also take the softmax over all the logits, keep the `k` largest shares and divide them
    by their sum. That gives the same weights.
  ko: |
    전문가는 `topk`가 고릅니다. `best`에는 토큰마다 가장 높은 로짓 `k`개가, `experts`에는 그 인덱스가 들어 있습니다.
    둘 다 `(..., k)`이고 이미 높은 순서로 정렬되어 있습니다.

    소프트맥스는 고른 다음에 `best`에만 적용합니다. 그래서 탈락한 전문가는 몫을 가져가지 않고, `weights`의 합은
    1입니다. `torch.softmax`는 각 행의 최댓값을 알아서 빼 주므로 로짓이 1000 근처여도 안전합니다. 기울기는 `best`를
    거쳐 고른 로짓까지 전달됩니다.

    모든 로짓에 소프트맥스를 적용한 뒤 가장 큰 `k`개를 남기고 그 합으로 나누어도 같은 가중치가 나옵니다.
mixture_of_experts:
  en: |
    `route_top_k` gives every token its `weights` and its `chosen` experts, both `(B, T, k)`. `output`
    starts as zeros with the shape, dtype and device of `x`.

    The loop runs over the experts, not the tokens. `chosen == e` is True wherever a token picked
    expert `e`, which is at most once for each token. So the product with `weights`, summed over the
    last axis, is that expert's weight, or 0. `share` is `(B, T, 1)`, and broadcasts over the
    features.

    `share` scales the expert's output and not its input, because an expert is not linear. It stays
    a tensor, so the router gets its gradient. Real systems save work by calling each expert only on
    the tokens that chose it.
  ko: |
    `route_top_k`는 토큰마다 가중치 `weights`와 고른 전문가 `chosen`을 돌려줍니다. 둘 다 `(B, T, k)`입니다. `output`은
    모양, dtype, 장치가 `x`와 같은 0 텐서에서 시작합니다.

    반복은 토큰이 아니라 전문가에 대해 합니다. `chosen == e`는 토큰이 전문가 `e`를 고른 자리에서 True이고, 그런
    자리는 토큰마다 많아야 하나입니다. 그래서 여기에 `weights`를 곱해 마지막 축을 따라 더하면 그 전문가의 가중치나
    0이 나옵니다. `share`는 `(B, T, 1)`이므로 모든 특징에 브로드캐스팅됩니다.

    전문가는 선형이 아니므로 `share`는 전문가의 입력이 아니라 출력에 곱합니다. `share`가 끝까지 텐서이므로 라우터도
    기울기를 받습니다. 실제 시스템은 각 전문가를 그 전문가를 고른 토큰에만 실행해서 계산을 줄입니다.
grouped_query_attention:
  en: |
    `heads_per_group` is `N // G`. `repeat_interleave` along axis 1 copies each group that many times
    in a row, in the order 0, 0, 1, 1. `repeat` would give 0, 1, 0, 1, and pair heads with the wrong
    group. `keys` and `values` are now `(B, N, S, d)`.

    The rest is ordinary attention. `scores` is `(B, N, T, S)`, and the `(T, S)` mask broadcasts over
    samples and heads. Blocked scores become `-math.inf` before the softmax. A number such as -10000
    would beat real scores near -20000, and -1e9 does not fit float16.

    Another way is to reshape `q` to `(B, G, N // G, T, d)`, and give `k` and `v` an axis of size 1
    that broadcasts.
  ko: |
    `heads_per_group`은 `N // G`입니다. 1번 축을 따라 `repeat_interleave`를 쓰면 각 그룹이 그 횟수만큼 연달아 복사되어
    0, 0, 1, 1 순서가 됩니다. `repeat`를 쓰면 0, 1, 0, 1이 되어 헤드가 엉뚱한 그룹과 짝지어집니다. 이제 `keys`와
    `values`는 `(B, N, S, d)`입니다.

    나머지는 보통의 어텐션입니다. `scores`는 `(B, N, T, S)`이고, `(T, S)` 마스크는 모든 샘플과 헤드에
    브로드캐스팅됩니다. 가릴 점수는 소프트맥스 전에 `-math.inf`로 바꿉니다. -10000 같은 수는 -20000 근처의 실제
    점수보다 높고, -1e9는 float16에 들어가지 않기 때문입니다.

    `q`의 모양을 `(B, G, N // G, T, d)`로 바꾸고, `k`와 `v`에 크기가 1인 축을 넣어 브로드캐스팅하는 방법도 있습니다.
cached_attention:
  en: |
    Without a cache, `keys` and `values` are just the new ones. With one, `torch.cat` puts the new
    ones after the old along axis 2, the tokens. It makes new tensors, so the caller's cache stays as
    it was.

    `positions` numbers all `total` keys. The queries are the last `T` of them, so
    `positions[total - T :, None]` is their column. `future` is True where a key comes after its
    query. With `>` and not `>=`, a token still sees itself. The same line serves the first call,
    where `total` equals `T`.

    `grouped_query_attention` does the rest, with one head in each group. The same `keys` and `values`
    are returned as the new cache. Another way to get the mask is `triu` with `diagonal=S + 1`.
  ko: |
    캐시가 없으면 `keys`와 `values`는 새 토큰의 것 그대로입니다. 캐시가 있으면 `torch.cat`이 토큰 축인 2번 축을 따라
    이전 것 뒤에 새것을 이어 붙입니다. 이때 새 텐서가 만들어지므로 호출한 쪽의 캐시는 바뀌지 않습니다.

    `positions`는 키 `total`개 전체에 번호를 매깁니다. 쿼리는 그중 마지막 `T`개이므로 `positions[total - T :, None]`이
    쿼리의 위치를 담은 열입니다. `future`는 키가 쿼리보다 뒤에 있는 자리에서 True입니다. `>=` 대신 `>` 연산을 썼으므로
    토큰은 자기 자신을 볼 수 있습니다. `total`과 `T`가 같은 첫 호출도 같은 줄로 처리됩니다.

    나머지는 그룹마다 헤드가 하나인 `grouped_query_attention`이 해 줍니다. 어텐션에 쓴 `keys`와 `values`를 그대로 새
    캐시로 반환합니다. 마스크는 `triu`에 `diagonal=S + 1`을 주어 만들 수도 있습니다.
tiled_attention:
  en: |
    Each query carries `best`, `total` and `weighted` from tile to tile. `best` starts at `-math.inf`,
    because all scores may be far below 0. `stop` ends the last tile at `S`.

    The mask covers one tile, but `j` counts from `start`, so it holds true positions. It comes before
    the maximum, so a blocked score cannot become `best`. Every query sees key 0, so `best` is finite
    after the first tile, even if a later one is wholly blocked.

    `rescale` moves both old sums from `best` to `new_best`. It is 0 on the first tile, and 1 when the
    best score stays. `powers` holds this tile's terms. Neither can exceed 1, so nothing overflows.
    The division comes once, at the end.
  ko: |
    쿼리마다 `best`, `total`, `weighted`를 타일에서 타일로 넘깁니다. 모든 점수가 0보다 훨씬 낮을 수도 있으므로 `best`는
    `-math.inf`에서 시작합니다. `stop`은 마지막 타일이 `S`에서 끝나게 합니다.

    마스크는 타일 하나만큼만 만들지만, `j`를 `start`부터 세므로 전체 시퀀스에서의 위치가 들어갑니다. 최댓값을 구하기
    전에 가리므로 가려진 점수는 `best`가 될 수 없습니다. 모든 쿼리가 키 0을 보기 때문에, 뒤의 타일이 전부 가려지더라도
    첫 타일 이후의 `best`는 유한합니다.

    `rescale`은 지금까지의 두 합의 기준을 `best`에서 `new_best`로 바꿉니다. 첫 타일에서는 0이고, 최고 점수가 그대로이면
    1입니다. `powers`에는 이번 타일의 항이 들어 있습니다. 둘 다 1을 넘지 않으므로 오버플로가 나지 않습니다. 나눗셈은
    마지막에 한 번만 합니다.
