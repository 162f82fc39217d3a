format: 1
softmax:
  en: |
    `shifted` is `x` less the largest score of its row. That changes no weight, because the same
    factor cancels above and below the line. But now every entry of `powers` is at most 1, so
    nothing overflows, and one entry is exactly 1, so the sum is never 0. A score of `-inf` stays
    `-inf` and gets the weight 0.

    Both reductions run along `dim` with `keepdim=True`, so each row meets its own maximum and its
    own sum. One maximum for the whole tensor would turn a row far below it into 0 / 0.
    `x.max(dim=dim, keepdim=True).values` is another way to write the `amax`.
  ko: |
    `shifted`는 `x`에서 각 행의 최고 점수를 뺀 것입니다. 분자와 분모에서 같은 수가 약분되므로 가중치는
    달라지지 않습니다. 대신 `powers`의 원소가 모두 1 이하여서 오버플로가 없고, 하나는 정확히 1이어서 합이
    0이 되지도 않습니다. `-inf`인 점수는 그대로 `-inf`이므로 가중치가 0이 됩니다.

    최댓값과 합은 모두 `dim`을 따라 `keepdim=True`로 구하므로, 각 행이 자기 최댓값, 자기 합과 만납니다.
    텐서 전체의 최댓값 하나를 빼면 그보다 훨씬 낮은 행은 0 / 0이 됩니다. `amax` 대신
    `x.max(dim=dim, keepdim=True).values`라고 써도 됩니다.
causal_mask:
  en: |
    `S` falls back to `T` when `n_keys` is `None`. `i` is a column `(T, 1)` of query numbers and `j`
    a row `(1, S)` of key numbers, so comparing them gives the whole boolean table. Both are made on
    `device`, and the result is there too.

    The queries are the last `T` positions, so query `i` stands at `i + S - T`. The comparison is
    `>` and not `>=`, which lets a token see itself. Another right way is to take a boolean table of
    ones and keep its upper triangle, with `triu(S - T + 1)`.
  ko: |
    `n_keys`가 `None`이면 `S`는 `T`와 같습니다. `i`는 쿼리 번호의 열 `(T, 1)`이고 `j`는 키 번호의 행
    `(1, S)`이므로, 둘을 비교하면 불리언 표 전체가 나옵니다. 둘 다 `device`에 만들었으니 결과도 그 장치에
    있습니다.

    쿼리는 마지막 `T`개 위치이므로 쿼리 `i`의 위치는 `i + S - T`입니다. `>=` 대신 `>` 연산자로 비교해야
    토큰이 자기 자신을 볼 수 있습니다. 모두 True인 표를 만들고 `triu(S - T + 1)` 호출로 위쪽 삼각형만 남기는
    방법도 있습니다.
padding_mask:
  en: |
    `keys` numbers the keys from 0, on the device of `lengths`. Its size comes from `n_keys`, since
    the batch may be padded beyond its longest sample. `lengths[:, None]` is a column, so `blocked`
    compares every key with every length. A sample of length 3 has the real keys 0, 1 and 2, hence
    `>=`.

    The last line adds the axes for the heads and the queries. Without them, broadcasting would
    match the samples with the queries of the scores. `blocked.reshape(-1, 1, 1, n_keys)` does the
    same.
  ko: |
    `keys`는 0부터 매긴 키 번호이며 `lengths`와 같은 장치에 있습니다. 배치가 가장 긴 샘플보다 더 길게 패딩될
    수 있으므로 크기는 `n_keys`로 정합니다. `lengths[:, None]`은 열이어서 `blocked`는 모든 키를 모든 길이와
    비교한 표가 됩니다. 길이가 3인 샘플의 실제 키는 0, 1, 2번이므로 `>=` 연산자를 씁니다.

    마지막 줄은 헤드와 쿼리 자리에 축을 넣습니다. 이 축이 없으면 브로드캐스팅이 샘플 축을 점수의 쿼리 축에
    맞춥니다. `blocked.reshape(-1, 1, 1, n_keys)`라고 써도 같습니다.
scaled_dot_product_attention:
  en: |
    `k.transpose(-2, -1)` counts from the end, so any leading axes work. `scores` has a row for each
    query, and is divided by the root of the width of `q`, not of `v`.

    Blocked scores become `-inf` before the softmax. They get a weight of exactly 0, and the others
    still sum to 1. `empty` marks the queries whose keys are all blocked. `mask & ~empty` leaves
    their scores finite, so no NaN arises in the weights or the gradients. Their `weights` are
    cleared afterwards, which makes their rows of `weights @ v` zero too.

    It is just as right to fill every blocked score with `-inf`, and then the `empty` rows with 0,
    before the softmax. The clearing afterwards stays.
  ko: |
    `k.transpose(-2, -1)`은 축을 뒤에서부터 세므로 앞쪽 축이 몇 개든 동작합니다. `scores`에는 쿼리마다 행이
    하나씩 있으며, `v`가 아니라 `q`의 차원의 제곱근으로 나눕니다.

    가린 자리의 점수는 소프트맥스 전에 `-inf`로 바꿉니다. 그러면 그 가중치는 정확히 0이고 나머지의 합은
    여전히 1입니다. `empty`는 키가 모두 가려진 쿼리를 표시합니다. `mask & ~empty`는 이런 쿼리의 점수를
    유한하게 남겨 두므로 가중치에도 기울기에도 NaN이 생기지 않습니다. 그 행의 `weights`는 나중에 0으로
    지우고, 따라서 `weights @ v`에서도 그 행은 0이 됩니다.

    소프트맥스 전에 가린 점수를 모두 `-inf`로 채운 다음 `empty`인 행만 다시 0으로 채워도 됩니다. 이때도
    소프트맥스 뒤에 그 행의 가중치를 지워야 합니다.
split_heads:
  en: |
    The `reshape` cuts the last axis into `n_heads` runs of `D // n_heads` neighbouring features,
    which gives `(B, T, N, d)`. The number of heads comes first: the other order would deal the
    features out like cards. `transpose(1, 2)` then moves the heads in front of the tokens, so that
    attention finds tokens and features on the last two axes.

    A reshape straight to `(B, N, T, d)` has the right shape, but fills each head with pieces of the
    wrong tokens. `torch.stack(x.chunk(n_heads, dim=-1), dim=1)` is another right way.
  ko: |
    `reshape`는 마지막 축을 이웃한 특징 `D // n_heads`개짜리 묶음 `n_heads`개로 잘라 `(B, T, N, d)`를
    만듭니다. 헤드 수를 먼저 적어야 합니다. 순서를 바꾸면 특징을 카드 돌리듯 나눠 주게 됩니다. 이어서
    `transpose(1, 2)`가 헤드 축을 토큰 축 앞으로 옮기므로, 어텐션이 계산하는 마지막 두 축이 토큰과 특징이
    됩니다.

    곧바로 `(B, N, T, d)`로 reshape하면 모양은 맞지만 각 헤드에 엉뚱한 토큰의 조각이 들어갑니다.
    `torch.stack(x.chunk(n_heads, dim=-1), dim=1)`도 올바른 방법입니다.
merge_heads:
  en: |
    This undoes the steps of `split_heads`, last one first. `transpose(1, 2)` gives `(B, T, N, d)`,
    in which all the heads of one token are neighbours. `reshape` then joins them into `N * d`
    features, with head 0 first. Without the transpose, a row would hold several tokens of one head.

    After a transpose the tensor is usually not contiguous, so `view` can fail where `reshape`
    copies. `flatten(2)` in place of the `reshape` is right too.
  ko: |
    `split_heads`의 단계를 마지막 것부터 되돌립니다. `transpose(1, 2)`를 하면 `(B, T, N, d)`가 되어 한
    토큰의 모든 헤드가 서로 이웃합니다. 이어서 `reshape`가 이를 헤드 0부터 차례로 이어 특징 `N * d`개로
    만듭니다. 축을 맞바꾸지 않으면 한 행에 한 헤드의 여러 토큰이 들어갑니다.

    축을 맞바꾼 텐서는 대개 메모리에서 연속이 아닙니다. 이때 `reshape`는 복사해서 처리하지만 `view`는 실패할
    수 있습니다. `reshape` 대신 `flatten(2)`를 써도 됩니다.
MultiHeadAttention:
  en: |
    `__init__` makes four separate layers, so that each learns its own weights, and stores `n_heads`
    for `forward`.

    `source` settles once where the keys and values come from. After that, self-attention and
    cross-attention are the same code. The test is `is None`, because a tensor of several numbers is
    neither true nor false. `q` always comes from `x`, so the output has a row for each token of
    `x`.

    One call serves all the heads, since they are just a leading axis. It already scales by the
    head's width and deals with `mask`, so neither is done again here. `_` takes the weights, which
    are not needed. `out_proj` is the only place where the heads are mixed.
  ko: |
    `__init__`은 층마다 자기 가중치를 학습하도록 네 층을 따로 만들고, `forward`에서 쓸 `n_heads`를
    저장합니다.

    `source`는 키와 값을 어디서 가져올지 한 번에 정합니다. 그 뒤로는 셀프 어텐션과 크로스 어텐션의 코드가
    같습니다. 원소가 여럿인 텐서는 참도 거짓도 아니므로 `is None`으로 확인합니다. `q`는 언제나 `x`에서
    만들기 때문에 출력에는 `x`의 토큰마다 행이 하나씩 있습니다.

    헤드는 앞쪽 축 하나일 뿐이어서 한 번의 호출로 모든 헤드를 계산합니다. 헤드 차원에 맞춘 스케일 조정과
    `mask` 처리는 그 함수가 이미 하므로 여기서 되풀이하지 않습니다. 필요 없는 가중치는 `_` 변수로 받습니다.
    헤드들의 결과가 섞이는 곳은 `out_proj`뿐입니다.
sinusoidal_encoding:
  en: |
    `p` holds the positions, and `two_i` the even column numbers 0, 2, 4 and so on. These are
    already the `2i` of the formula, so they are not doubled again. Both are float32 and on
    `device`. A column of positions divided by a row of powers gives `angles`, with one angle for
    each position and pair.

    `stack` on a new last axis puts each sine beside its cosine, and `flatten(-2)` lays the pairs
    out in a row. `cat` would put all the sines first. Another right way is to make a table of
    zeros, and assign to `table[:, 0::2]` and `table[:, 1::2]`.
  ko: |
    `p`에는 위치가, `two_i`에는 짝수 열 번호 0, 2, 4 등이 들어 있습니다. 이 번호가 이미 식의 `2i`이므로 다시
    두 배로 하지 않습니다. 둘 다 float32이고 `device`에 있습니다. 위치의 열을 거듭제곱의 행으로 나누면 위치와
    쌍마다 각도가 하나씩 있는 `angles`가 나옵니다.

    새로 만든 마지막 축으로 `stack`하면 각 사인이 자기 코사인 옆에 놓이고, `flatten(-2)`가 그 쌍들을 한 줄로
    폅니다. `cat`을 쓰면 사인이 모두 앞에 몰립니다. 0으로 채운 표를 만들고 `table[:, 0::2]`와
    `table[:, 1::2]`에 대입하는 방법도 있습니다.
apply_rope:
  en: |
    `frequencies` says how far each pair turns per position. It is float32 whatever `x` is, so
    `angles` is float32 too, and a position in the thousands is not rounded. Only `cos` and `sin`
    are converted to the dtype of `x`: they lie between -1 and 1, where rounding does little harm.
    Their shape `(T, d // 2)` broadcasts over samples and heads.

    `a` and `b` are the first and second members of all the pairs. Both new members are computed
    from these old ones, and nothing is written into `x`. `stack` and `flatten(-2)` return each
    feature to its own column. It is also right to rotate in float32, and convert the result at the
    end.
  ko: |
    `frequencies`는 각 쌍이 위치 하나마다 도는 각도입니다. `x`와 상관없이 float32이므로 `angles`도
    float32이고, 위치가 수천에 이르러도 반올림되지 않습니다. `x`의 dtype으로 바꾸는 것은 `cos`와 `sin`뿐인데,
    이 값은 -1과 1 사이여서 반올림해도 오차가 작습니다. 그 모양 `(T, d // 2)`는 모든 샘플과 헤드로
    브로드캐스팅됩니다.

    `a`와 `b`는 모든 쌍의 첫째 원소와 둘째 원소입니다. 새 원소는 둘 다 이 원래 값으로 계산하며, `x`에는
    아무것도 쓰지 않습니다. `stack`과 `flatten(-2)`가 각 특징을 원래의 열로 돌려놓습니다. float32로 회전한 뒤
    마지막에 결과의 dtype을 바꿔도 됩니다.
