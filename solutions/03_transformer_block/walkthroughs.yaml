format: 1
layer_norm:
  en: |
    `mean` and `variance` are taken along the last axis with `keepdim=True`. They are `(..., 1)`, so
    each vector meets its own, however many axes `x` has. `variance` is a plain mean of squares, and
    so is divided by `D`. `x.var(dim=-1, keepdim=True, correction=0)` gives the same; without
    `correction=0` it divides by `D - 1`.

    `eps` is added inside the root. That keeps both the result and its gradient finite when all the
    features are equal. `weight` and `bias` come last, and broadcast over the leading axes.
  ko: |
    `mean`과 `variance`는 마지막 축을 따라 `keepdim=True`로 구합니다. 모양이 `(..., 1)`이므로 `x`의 축이 몇
    개든 각 벡터가 자기 평균, 자기 분산과 만납니다. `variance`는 제곱의 평균이므로 `D`로 나눈 값입니다.
    `x.var(dim=-1, keepdim=True, correction=0)`도 결과가 같지만, `correction=0`을 빼면 `D - 1`로 나눕니다.

    `eps`는 제곱근 안에서 더합니다. 그래야 모든 특징이 같을 때도 결과와 기울기가 모두 유한합니다. `weight`와
    `bias`는 마지막에 적용하며, 앞쪽 축으로 브로드캐스팅됩니다.
gelu:
  en: |
    `torch.erf` runs from -1 to 1. Adding 1 and multiplying by `0.5` turns it into a share between 0
    and 1, and that share of `x` gets through. Dividing by 2 at the end is the same.

    `erf` comes from torch, because it must work on every entry and pass the gradient on.
    `math.sqrt(2)` is only a constant. As a plain Python number it suits any dtype and device, and
    it is more exact than a typed 1.414.
  ko: |
    `torch.erf`의 범위는 -1부터 1까지입니다. 여기에 1을 더하고 `0.5`를 곱하면 0과 1 사이의 비율이 되고, `x`가
    그 비율만큼 통과합니다. 마지막에 2로 나누어도 같습니다.

    `erf`는 모든 원소에 적용되고 기울기도 전달해야 하므로 torch의 것을 씁니다. `math.sqrt(2)`는 상수일
    뿐입니다. 보통의 Python 숫자여서 어떤 dtype과 장치에도 맞고, 1.414라고 직접 적는 것보다 정확합니다.
feed_forward:
  en: |
    `x @ W1 + b1` widens each vector from `D` to `H` features, and `gelu` bends it into `hidden`.
    The bias belongs to the first layer, so it stands inside the brackets. Without the GELU, the two
    layers together would be one linear layer.

    `hidden @ W2 + b2` narrows it to `D` again, with no activation after it. `@` touches only the
    last axis, so the positions stay apart and no loop is needed. The weights are already
    `(in, out)`, so nothing is transposed. `x` is not added here: that is the block's job.
  ko: |
    `x @ W1 + b1`은 각 벡터의 특징을 `D`개에서 `H`개로 늘리고, 여기에 `gelu`를 적용한 것이 `hidden`입니다.
    편향은 첫 번째 층의 일부이므로 괄호 안에 둡니다. GELU가 없으면 두 층을 합쳐도 선형 층 하나와 같습니다.

    `hidden @ W2 + b2`는 특징을 다시 `D`개로 줄이며, 그 뒤에는 활성화 함수가 없습니다. `@` 연산은 마지막
    축에만 작용하므로 위치끼리 섞이지 않고 반복문도 필요 없습니다. 가중치는 이미 `(in, out)` 모양이어서
    전치하지 않습니다. `x`를 더하는 일은 여기가 아니라 블록에서 합니다.
dropout:
  en: |
    Outside training, `x` is returned at once, with no mask and no scale.

    `torch.rand` draws one number for each entry, afresh in every call and on the device of `x`. A
    draw is at least `p` with chance `1 - p`, so `keep` marks the survivors. With `p = 0` it is all
    True. `keep` is boolean, so `x * keep` is a new tensor with the dtype of `x`, and the gradient
    passes through the same mask. Dividing by `1 - p` restores the average.
    `torch.where(keep, x / (1 - p), 0.0)` is another right way.
  ko: |
    학습 중이 아니면 마스크도 배율도 적용하지 않고 `x`를 바로 반환합니다.

    `torch.rand`는 호출할 때마다 `x`와 같은 장치에서 원소마다 난수를 하나씩 새로 뽑습니다. 난수가 `p` 이상일
    확률은 `1 - p`이므로 `keep`은 살아남을 원소를 표시합니다. `p = 0`이면 모두 True입니다. `keep`은
    불리언이어서 `x * keep`은 dtype이 `x`와 같은 새 텐서가 되고, 기울기도 같은 마스크를 거칩니다. `1 - p`로
    나누면 평균이 원래대로 돌아옵니다. `torch.where(keep, x / (1 - p), 0.0)`도 올바른 방법입니다.
TransformerBlock:
  en: |
    `norm1` and `norm2` are separate, because each learns its own scale and shift. One `drop` serves
    twice, since it learns nothing. `attn` needs `batch_first=True`, or it would take the samples
    for positions, and it needs the rate passed in too. All the layers are stored on `self`, so
    `eval()` reaches every dropout.

    In `forward`, the normalised copy has its own name, `h`, and is the queries, the keys and the
    values. That leaves `x` untouched for the residual connection. `attn` returns a pair, of which
    `attended` is the output; `need_weights=False` only saves work. `drop` wraps the sublayer's
    output and not the sum. The last line starts from the new `x`, so `ffn` sees what attention
    found.
  ko: |
    `norm1`과 `norm2`는 배율과 이동량을 따로 학습하므로 각각 만듭니다. `drop`은 학습하는 것이 없어서 하나를
    두 번 씁니다. `attn`에는 `batch_first=True`가 필요합니다. 없으면 샘플 축을 위치 축으로 읽습니다. 드롭아웃
    비율도 따로 넘겨야 합니다. 모든 층을 `self`에 저장했으므로 `eval()`이 모든 드롭아웃에 전달됩니다.

    `forward`에서는 정규화한 값을 별도의 변수 `h`에 담아 쿼리, 키, 값으로 넘깁니다. 그래서 `x`는 잔차 연결에
    쓸 수 있게 그대로 남습니다. `attn`은 쌍을 반환하고 그중 `attended`가 출력입니다. `need_weights=False`는
    계산을 아낄 뿐입니다. `drop`은 합이 아니라 하위 층의 출력만 감쌉니다. 마지막 줄은 새 `x`에서 시작하므로
    `ffn`은 어텐션이 찾은 정보를 봅니다.
PostNormBlock:
  en: |
    `__init__` is that of `TransformerBlock`. In `forward`, `attn` reads `x` itself, so no
    normalised copy is needed. `norm1` wraps the whole sum of `x` and the dropped output.

    That result is stored as `x` again, because the second step needs it twice: as the input of
    `ffn`, and on the residual path. Starting that path from the sum before `norm1` is a common
    slip. The block ends in `norm2`, so its output is normalised, unlike that of a pre-norm block.
  ko: |
    `__init__`은 `TransformerBlock`과 같습니다. `forward`에서는 `attn`이 `x`를 그대로 읽으므로 정규화한 값을
    따로 둘 필요가 없습니다. `norm1`은 드롭아웃을 거친 출력과 `x`의 합 전체를 감쌉니다.

    그 결과는 다시 `x`에 저장합니다. 둘째 단계에서 `ffn`의 입력으로 한 번, 잔차 경로에서 또 한 번 쓰기
    때문입니다. 이 경로를 `norm1`을 거치기 전의 합에서 시작하는 것이 흔한 실수입니다. 블록이 `norm2`로
    끝나므로, 사전 정규화 블록과 달리 출력이 정규화되어 있습니다.
DecoderBlock:
  en: |
    `future` is made in each call, for this `T` and on the device of `x`. `triu(1)` leaves the main
    diagonal False, so a position sees itself. It is boolean, because a mask of floating ones would
    only be added to the scores. Comparing a column of positions with a row gives the same mask.

    `self_attn` gets `future` as its `attn_mask`. `cross_attn` takes its queries from `norm2` of the
    new `x`, and `memory`, as it came, for both keys and values. `memory_padding` has a row for each
    sample, so it goes in as `key_padding_mask`; `None` there blocks nothing. `attended`, `recalled`
    and the output of `ffn` each pass through `drop`, and are added to the latest `x`.
  ko: |
    `future`는 호출할 때마다 그때의 `T`에 맞춰 `x`와 같은 장치에 만듭니다. `triu(1)`은 주대각선을 False로
    두므로 각 위치는 자기 자신을 볼 수 있습니다. 실수 1로 된 마스크는 점수에 더해질 뿐이어서 불리언으로
    만듭니다. 위치의 열과 행을 비교해도 같은 마스크가 나옵니다.

    `self_attn`에는 `future`를 `attn_mask`로 넘깁니다. `cross_attn`의 쿼리는 새 `x`에 `norm2`를 적용한
    것이고, 키와 값은 받은 그대로의 `memory`입니다. `memory_padding`은 샘플마다 행이 하나이므로
    `key_padding_mask`로 넘기며, `None`이면 아무것도 가리지 않습니다. `attended`, `recalled`, `ffn`의 출력은
    각각 `drop`을 거쳐 가장 최근의 `x`에 더해집니다.
