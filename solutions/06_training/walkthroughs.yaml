format: 1
shift_labels:
  en: |
    `inputs` leaves out the last token, which has nothing after it. `targets` leaves out the first,
    which follows nothing. So in each column the target is one step ahead of the input.

    `positions` starts at 1, because column 0 of `targets` comes from position 1 of `tokens`. A row's
    real tokens stand at positions below its length, so `positions >= lengths[:, None]` marks the
    padding. The row and the column broadcast to `(B, T - 1)`.

    `masked_fill` returns a new tensor. Assigning into `targets` would also change `tokens` and
    `inputs`, which share its memory. `torch.where`, or a `clone` before assigning, is just as safe.
  ko: |
    `inputs`에서는 뒤에 아무것도 없는 마지막 토큰을 빼고, `targets`에서는 앞에 아무것도 없는 첫 토큰을 뺍니다. 그러면
    어느 열에서나 타깃이 입력의 바로 다음 토큰이 됩니다.

    `targets`의 0번 열은 `tokens`의 위치 1에서 오므로 `positions`는 1부터 시작합니다. 실제 토큰의 위치는 그 행의 길이보다
    작으므로 `positions >= lengths[:, None]`은 패딩인 자리를 표시합니다. 행과 열이 브로드캐스팅되어 `(B, T - 1)`이 됩니다.

    `masked_fill`은 새 텐서를 반환합니다. `targets`에 직접 대입하면 메모리를 공유하는 `tokens`와 `inputs`까지 바뀝니다.
    `torch.where`를 쓰거나, `clone`으로 복사한 뒤에 대입해도 안전합니다.
cross_entropy:
  en: |
    `counts` is a `(B, T)` mask of the steps that count. Indexing with it drops the others first, so
    `ignore_index` is never used as an index. It also joins all sentences into one list of steps, so
    that the plain `mean` weighs each step the same.

    `log_softmax` gives `log_probs` without going through the probabilities, which could underflow to
    0. `gather` picks each row's target, and `[:, None]` gives its index the second axis that it
    needs. Multiplying by a table of zeros and ones would be unsafe: 0 times `-inf` is NaN.

    Another right way is `logsumexp` of each step's logits, minus the target's logit.
  ko: |
    `counts`는 계산에 포함되는 스텝을 표시한 `(B, T)` 마스크입니다. 이것으로 인덱싱해서 나머지 스텝을 먼저 버리므로
    `ignore_index`가 인덱스로 쓰일 일이 없습니다. 또 모든 문장의 스텝이 한 줄로 모이므로, `mean`만 써도 모든 스텝의
    비중이 같아집니다.

    확률은 언더플로로 0이 될 수 있는데, `log_softmax`는 확률을 거치지 않고 `log_probs`를 구합니다. `gather`는 각 행에서
    타깃의 값을 고르고, `[:, None]`은 그 인덱스에 필요한 두 번째 축을 만들어 줍니다. 0과 1로 된 표를 곱해서 고르면
    안전하지 않습니다. 0에 `-inf`를 곱하면 NaN이기 때문입니다.

    각 스텝의 로짓에 `logsumexp`를 취하고 타깃의 로짓을 빼는 방법도 맞습니다.
train_step:
  en: |
    `model.train()` sets the mode of every layer, before the model runs. `zero_grad` comes before
    `backward`, because `backward` adds to whatever is in `grad`. Clearing only after the step would
    let a gradient that arrived with the model count.

    `loss` comes from your own `shift_labels` and `cross_entropy`. Clipping must stand between
    `backward`, which makes the gradients, and `step`, which uses them. `clip_grad_norm_` takes one norm
    over all the parameters, skips those with no gradient, and returns the `norm` from before clipping.

    `item` turns both results into Python floats. `loss` was computed before the update, so it is
    still the old model's. `model.zero_grad()` would clear the gradients just as well.
  ko: |
    모델을 실행하기 전에 `model.train()`으로 모든 층의 모드를 맞춥니다. `backward`는 `grad`에 들어 있는 값에 더하므로
    `zero_grad`가 `backward`보다 먼저 와야 합니다. 갱신한 뒤에만 지우면 모델에 원래 남아 있던 기울기가 반영됩니다.

    `loss`는 앞에서 작성한 `shift_labels`와 `cross_entropy`로 구합니다. 클리핑은 기울기를 만드는 `backward`와 기울기를
    쓰는 `step` 사이에 와야 합니다. `clip_grad_norm_`은 모든 파라미터를 통틀어 노름 하나를 구하되 기울기가 없는
    파라미터는 건너뛰고, 클리핑하기 전의 `norm`을 반환합니다.

    `item`은 두 결과를 파이썬 float로 바꿉니다. `loss`는 갱신하기 전에 계산했으므로 갱신 전 모델의 손실입니다. 기울기는
    `model.zero_grad()`로 지워도 됩니다.
learning_rate:
  en: |
    The warm-up returns early. Its test is `<` and not `<=`, so with `warmup_steps = 0` the branch
    never runs, and nothing is divided by 0.

    `progress` is the handout's `u`: the steps since the warm-up, over the length of the decay. `min`
    holds it at 1 after `total_steps`, where the cosine would otherwise rise again. A third branch
    that returns `floor` does the same.

    As `progress` goes from 0 to 1, the cosine falls from 1 to -1. Adding 1 and halving makes that 1
    to 0. Multiplying by `peak - floor` and adding `floor` makes it `peak` to `floor`.
  ko: |
    워밍업 구간에서는 바로 값을 반환합니다. 조건에 `<=` 대신 `<` 연산을 썼으므로, `warmup_steps = 0`이면 이 분기가
    실행되지 않아 0으로 나누는 일이 없습니다.

    `progress`는 과제 설명서의 `u`로, 워밍업 뒤에 지난 스텝 수를 감쇠 구간의 길이로 나눈 값입니다. `total_steps` 뒤에는
    `min`이 이 값을 1로 묶어 둡니다. 그러지 않으면 코사인이 다시 올라갑니다. `floor`를 반환하는 세 번째 분기를 두어도
    됩니다.

    `progress`가 0에서 1로 가는 동안 코사인은 1에서 -1로 내려갑니다. 1을 더하고 2로 나누면 1에서 0으로 가고, 여기에
    `peak - floor`를 곱하고 `floor`를 더하면 `peak`에서 `floor`로 갑니다.
greedy_decode:
  en: |
    `model.eval()` turns dropout off in every layer. `torch.no_grad()` only saves memory and time.

    Each turn crops `context` afresh, while `tokens` keeps everything. `[:, -1]` takes the logits of
    the last step, the only one that has read all of `context`, and `argmax` turns them into the ids
    `new`. `new[:, None]` is a column that `torch.cat` can append.

    `ended` holds one flag for each row. It starts as False, so an end token in the prompt ends
    nothing. A row that has ended gets `end_token` in place of its new token, and so `new == end_token`
    stays True for it. Both options are compared with `None`, which matters because `end_token` may
    be 0.
  ko: |
    `model.eval()`은 모든 층의 드롭아웃을 끕니다. `torch.no_grad()`는 메모리와 시간을 아낄 뿐입니다.

    `context`는 반복할 때마다 새로 잘라 내고, `tokens`에는 모든 토큰을 남겨 둡니다. `context`를 끝까지 읽은 것은 마지막
    스텝뿐이므로 `[:, -1]`로 그 로짓을 꺼내고, `argmax`로 새 토큰의 id인 `new`를 구합니다. `new[:, None]`은 `torch.cat`으로
    이어 붙일 수 있는 열입니다.

    `ended`에는 행마다 끝났는지가 들어 있습니다. False에서 시작하므로 프롬프트 안의 종료 토큰은 행을 끝내지 않습니다.
    이미 끝난 행은 새 토큰 대신 `end_token`을 받으므로 `new == end_token`이 계속 True입니다. 두 선택 인자는 모두 `None`과
    비교합니다. `end_token`이 0일 수도 있으므로 이 점이 중요합니다.
softmax_with_temperature:
  en: |
    The last line is the usual case: divide the logits, then take the softmax along the vocabulary.
    torch's softmax subtracts each row's largest entry, so large numbers are safe, and `-inf` gets 0.

    Dividing by 0 would lead to NaN, and a tiny temperature in its place would leave a close second
    some share. So 0 has its own branch. `best` holds each row's best id, and `keepdim=True` makes it
    `(B, 1)`, as `scatter` needs. `zeros_like` brings the right dtype and device, and `scatter` writes
    the 1.

    As there are no ties, you can also compare the logits with each row's `amax`, and turn that mask
    into their dtype.
  ko: |
    마지막 줄이 보통의 경우입니다. 로짓을 온도로 나눈 뒤 어휘 축을 따라 소프트맥스를 취합니다. torch의 소프트맥스는 각
    행의 최댓값을 빼고 계산하므로 큰 수에도 안전하고, `-inf`는 0이 됩니다.

    0으로 나누면 NaN이 나오고, 0 대신 아주 작은 온도를 쓰면 차이가 근소한 2등에도 확률이 남습니다. 그래서 온도 0은 별도의
    분기로 처리합니다. `best`에는 각 행의 1등 id가 들어 있고, `keepdim=True` 덕분에 `scatter`에 필요한 `(B, 1)` 모양이
    됩니다. `zeros_like`로 dtype과 장치를 맞추고, `scatter`로 1을 써넣습니다.

    한 행 안에 같은 값이 없으므로, 로짓을 각 행의 `amax`와 비교한 마스크를 로짓의 dtype으로 바꾸어도 됩니다.
top_k:
  en: |
    `topk` refuses a `k` above `V`, so `min` caps it. `best` holds the largest probabilities of each
    row, and `ids` says which tokens they belong to.

    They come out sorted, but a token's place is its id. So `scatter` writes them back at `ids`, into
    a new tensor of zeros. `probs` itself is untouched. Each row of `kept` is then divided by its own
    sum, which `keepdim=True` keeps as a column. A softmax would be wrong here, because it changes the
    ratios.

    Another way is to zero every entry below the last column of `best`.
  ko: |
    `topk`는 `V`보다 큰 `k`를 받지 않으므로 `min`으로 상한을 둡니다. `best`에는 각 행에서 가장 큰 확률들이, `ids`에는 그
    확률이 어느 토큰의 것인지가 들어 있습니다.

    이 값들은 정렬되어 나오지만, 행 안에서의 자리가 곧 토큰의 id입니다. 그래서 `scatter`로 새 0 텐서의 `ids` 자리에
    되돌려 넣습니다. `probs` 자체는 바뀌지 않습니다. 그다음 `kept`의 각 행을 그 행의 합으로 나눕니다. 이 합은
    `keepdim=True` 덕분에 열 모양입니다. 여기서 소프트맥스를 쓰면 확률 사이의 비율이 바뀌므로 틀립니다.

    `best`의 마지막 열보다 작은 원소를 모두 0으로 만드는 방법도 있습니다.
top_p:
  en: |
    `ranked` is each row with its likeliest token first, and `ids` remembers where each came from.

    The running total includes the token itself, so subtracting `ranked` gives `total_before`. A token
    is dropped when those before it have already reached `p`. That keeps the token that crosses `p`,
    and always the best one, whose `total_before` is 0. `>=` makes a total of exactly `p` enough. If
    the row never reaches `p`, nothing is dropped.

    `scatter` sends each value back to its id. `gather` with the same `ids` would not undo the sort.
    Last, each row of `kept` is divided by its own sum, which is seldom exactly `p`. Shifting the
    running total one place to the right is another way to get `total_before`.
  ko: |
    `ranked`는 각 행을 확률이 높은 순서로 정렬한 것이고, `ids`는 각 값이 원래 어디에 있었는지 기억합니다.

    누적 합에는 그 토큰 자신도 들어 있으므로, `ranked`를 빼면 그 앞까지의 합인 `total_before`가 됩니다. 앞선 토큰들의 합이
    이미 `p`에 도달했다면 그 토큰은 버립니다. 이렇게 하면 합이 `p`를 넘게 만드는 토큰이 남고, `total_before`가 0인 1등도
    언제나 남습니다. `>=` 연산을 썼으므로 합이 정확히 `p`여도 충분합니다. 행의 합이 끝내 `p`에 못 미치면 아무것도 버리지
    않습니다.

    `scatter`는 각 값을 원래 id 자리로 돌려보냅니다. 같은 `ids`로 `gather`를 해서는 정렬이 되돌려지지 않습니다. 마지막으로
    `kept`의 각 행을 그 행의 합으로 나눕니다. 이 합이 정확히 `p`인 경우는 드뭅니다. `total_before`는 누적 합을 오른쪽으로
    한 칸 밀어서 구해도 됩니다.
next_token_probs:
  en: |
    `softmax_with_temperature` comes first, because it turns logits into the probabilities that both
    filters need. It also takes care of a temperature of 0.

    Each filter returns a new tensor, so its result is stored in `probs` again. `top_p` therefore sees
    what `top_k` has kept and scaled up, and may need fewer tokens to reach `p`. There are two separate
    `if` statements, because `k` and `p` may both be given. With `elif`, `p` would then be skipped.
  ko: |
    두 필터에는 확률이 필요하므로, 로짓을 확률로 바꾸는 `softmax_with_temperature`가 맨 먼저 옵니다. 온도가 0인 경우도 이
    함수가 처리합니다.

    필터는 새 텐서를 반환하므로 그 결과를 다시 `probs`에 저장합니다. 그래서 `top_p`는 `top_k`가 남기고 합을 1로 맞춘 확률을
    받으며, 더 적은 토큰으로 `p`에 도달할 수도 있습니다. `k`와 `p`가 함께 주어질 수 있으므로 `if` 문을 따로 두 개 씁니다.
    `elif`를 쓰면 이때 `p`를 건너뛰게 됩니다.
sample:
  en: |
    `torch.multinomial` treats each row of `probs` as a distribution of its own, and returns int64 ids
    of shape `(B, n_samples)`. It takes probabilities, so no softmax is needed.

    `replacement=True` puts each token back after it is drawn. Without it no token could come up
    twice, the draws would depend on each other, and an `n_samples` above `V` would be an error.

    To do it by hand, draw a uniform number between 0 and 1 for every draw of every row. Then take the
    first token whose running total is above that number.
  ko: |
    `torch.multinomial`은 `probs`의 각 행을 별개의 분포로 보고, 모양이 `(B, n_samples)`인 int64 id를 반환합니다. 확률을
    그대로 받으므로 소프트맥스는 필요 없습니다.

    `replacement=True`는 뽑은 토큰을 도로 넣는다는 뜻입니다. 이것이 없으면 같은 토큰이 두 번 나올 수 없어 추출이 서로
    독립이 아니고, `n_samples`가 `V`보다 크면 오류가 납니다.

    직접 만들려면 각 행에서 한 번 뽑을 때마다 0과 1 사이의 균등 난수를 따로 만드세요. 그리고 누적 합이 그 수를 처음으로
    넘는 토큰을 고르면 됩니다.
