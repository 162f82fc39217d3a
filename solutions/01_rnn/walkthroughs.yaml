format: 1
scalar_rnn:
  en: |
    `h` is the memo pad. It is set to `h0` once, before the loop. Inside the loop, the right side of
    `=` is worked out first, with the old `h`, and the result then replaces it. That is how one step
    reaches the next.

    `append` comes after that line, so `states` holds each new state and never `h0`. `return` stands
    outside the loop, or it would end the function after one step. An empty `xs` needs no special
    case: the loop does not run, and `states` stays empty.
  ko: |
    `h`가 메모장입니다. 반복문에 들어가기 전에 한 번만 `h0`로 정합니다. 반복문 안에서는 `=`의
    오른쪽을 이전 `h`로 먼저 계산하고, 그 결과로 `h`를 바꿉니다. 이렇게 해서 한 스텝의 결과가 다음
    스텝으로 이어집니다.

    `append`가 그 줄 다음에 있으므로 `states`에는 새 상태만 들어가고 `h0`는 들어가지 않습니다.
    `return`은 반복문 밖에 둡니다. 안에 두면 한 스텝 만에 함수가 끝납니다. `xs`가 비어 있는 경우는
    따로 처리하지 않아도 됩니다. 반복문이 돌지 않아 `states`가 빈 채로 남습니다.
memory_left:
  en: |
    The signal starts at 1, and is multiplied by `decay` once for each step. That is the power
    `decay**steps`. A loop that multiplies `steps` times is right too.

    The corners need no `if`. A power of 0 is 1, even when `decay` is 0, and a negative `decay`
    changes the sign at each step. Notice how narrow the safe range is: after 100 steps, 0.9 leaves
    about 0.00003, while 1.1 gives nearly 14,000.
  ko: |
    신호는 1에서 시작하고, 스텝마다 `decay`가 한 번씩 곱해집니다. 이것이 거듭제곱
    `decay**steps`입니다. 반복문으로 `steps`번 곱해도 맞습니다.

    특별한 경우를 위한 `if`는 필요 없습니다. 0제곱은 `decay`가 0일 때도 1이고, `decay`가 음수이면
    스텝마다 부호가 바뀝니다. 신호가 유지되는 범위가 얼마나 좁은지 눈여겨보세요. 100스텝 뒤에 0.9는
    약 0.00003이 되고, 1.1은 14,000 가까이 됩니다.
rnn_step:
  en: |
    `x @ W_x` turns the `D` numbers of the input into `H` numbers. `h @ W_h` mixes the `H` numbers
    of the old state into `H` new ones. Both are `(H,)`, so `+` adds them entry by entry.

    Each vector stands to the left of its weight, because the weights are `(in, out)`. `W_h @ h`
    would run too, but it would use the rows of `W_h` in place of its columns. `np.tanh` is around
    the whole sum and, unlike `math.tanh`, acts on every entry. It returns a new array, so the
    caller's `h` is left alone.
  ko: |
    `x @ W_x`는 입력의 숫자 `D`개를 `H`개로 바꿉니다. `h @ W_h`는 이전 상태의 숫자 `H`개를 섞어 새
    숫자 `H`개를 만듭니다. 둘 다 `(H,)`이므로 `+`로 원소끼리 더합니다.

    가중치가 `(in, out)` 모양이므로 벡터를 가중치의 왼쪽에 놓습니다. `W_h @ h`도 실행은 되지만
    `W_h`의 열 대신 행을 쓰게 됩니다. `np.tanh`는 합 전체를 감싸고, `math.tanh`와 달리 모든 원소에
    적용됩니다. 새 배열을 반환하므로 호출한 쪽의 `h`는 그대로입니다.
rnn_forward:
  en: |
    The first line chooses the starting state. `W_h` has `H` rows, so `len(W_h)` says how many zeros
    are needed. The width of `xs` would give `D`. The test is `is None`, because an array of several
    numbers is neither true nor false.

    The loop is that of `scalar_rnn`, and each `x` is one row of `xs`. `rnn_step` returns a new
    array each time, so neither `h0` nor a state in the list is overwritten. `np.stack` makes the
    `T` vectors the rows of one array. `np.array(states)` does the same, and so does filling the
    rows of `np.zeros((T, H))`.
  ko: |
    첫 줄에서 시작 상태를 정합니다. `W_h`의 행이 `H`개이므로 `len(W_h)`로 0이 몇 개 필요한지 알 수
    있습니다. `xs`의 열 수는 `H`가 아니라 `D`입니다. 숫자가 여러 개인 배열은 참도 거짓도 아니므로
    조건은 `is None`으로 씁니다.

    반복문은 `scalar_rnn`과 같고, `x`는 `xs`의 한 행입니다. `rnn_step`은 매번 새 배열을 반환하므로
    `h0`도, 리스트에 든 상태도 덮어쓰지 않습니다. `np.stack`은 벡터 `T`개를 행으로 삼아 배열 하나를
    만듭니다. `np.array(states)`를 쓰거나 `np.zeros((T, H))`의 행을 채워도 결과는 같습니다.
batched_rnn:
  en: |
    `x.new_zeros` gives the first state the dtype and device of `x`. Missing `lengths` become `T`
    for every row, so one loop serves both cases.

    Each pass computes `new_h` for all the rows, even from junk. `real` marks the rows that are
    still running, as a column `(B, 1)`, so that it chooses whole rows. The first `torch.where` lets
    an ended row keep its old `h`, which makes the final `h` the result `last`. The second writes
    zeros into `states`. What `where` does not choose gets a gradient of zero, so the junk changes
    nothing. `dim=1` puts the steps after the batch.

    You can also let `h` run on, and pick `last` from the stacked states with
    `states[torch.arange(B), lengths - 1]`.
  ko: |
    `x.new_zeros`로 첫 상태의 dtype과 장치를 `x`에 맞춥니다. `lengths`가 없으면 모든 행의 길이를
    `T`로 채워서, 반복문 하나로 두 경우를 다 처리합니다.

    반복문은 쓰레기 값이 든 행까지 포함해 모든 행의 `new_h`를 계산합니다. `real`은 아직 끝나지 않은
    행을 표시하며, 행을 통째로 고르도록 열 `(B, 1)`로 만듭니다. 첫 번째 `torch.where`는 끝난 행이
    이전 `h`를 유지하게 합니다. 그래서 마지막의 `h`가 곧 `last`입니다. 두 번째는 `states`에 0을
    넣습니다. `where`가 고르지 않은 쪽의 기울기는 0이므로 쓰레기 값은 아무 영향도 주지 않습니다.
    `dim=1`은 스텝 축을 배치 축 뒤에 놓습니다.

    `h`를 멈추지 않고 두었다가, 쌓은 상태에서 `states[torch.arange(B), lengths - 1]`로 `last`를
    골라도 됩니다.
rnn_backward:
  en: |
    The forward pass runs first, because every slope needs a state. The loop then goes from the last
    step to the first. `d_later` is what the next step hands back, and starts at zero.

    `d_h` adds the two uses of a state, with `+`, since `+=` would modify `d_states`. `d_a` takes it
    back through `tanh`. Everything else comes from `d_a`. The transposed weights carry it to the
    input and to the old state. The outer products are this step's shares of the weights' gradients,
    which `+=` collects, as every step uses the same weights.

    `h_before` is `h0` at the first step, where `states[t - 1]` would silently be the last state.
    What that step hands back is `d_h0`, so the function returns `d_later`.
  ko: |
    미분값을 구하려면 상태가 필요하므로 순전파를 먼저 실행합니다. 그런 다음 마지막 스텝부터 첫
    스텝까지 거슬러 갑니다. `d_later`는 다음 스텝이 넘겨주는 값이고 0에서 시작합니다.

    `d_h`는 상태가 쓰인 두 곳의 기울기를 더한 것입니다. `+=`를 쓰면 `d_states`가 수정되므로 `+`를
    씁니다. 이것이 `tanh`를 거슬러 가면 `d_a`가 되고, 나머지는 모두 `d_a`에서 나옵니다. 전치한
    가중치를 곱하면 입력과 이전 상태의 기울기가 됩니다. 외적은 가중치의 기울기 중 이번 스텝의
    몫입니다. 모든 스텝이 같은 가중치를 쓰므로 `+=`로 쌓습니다.

    첫 스텝의 `h_before`는 `h0`입니다. 여기서 `states[t - 1]`을 쓰면 오류 없이 마지막 상태가
    나옵니다. 첫 스텝이 넘기는 값이 곧 `d_h0`이므로 `d_later`를 반환합니다.
gradient_decay:
  en: |
    `slope` is the derivative of the current state with respect to `h0`. It starts at 1, since `h0`
    changes exactly as fast as itself. Each step multiplies it by `w_h * (1 - h**2)`, as the chain
    rule says. `h` comes from `scalar_rnn` and is already the output of `tanh`, so no second `tanh`
    is needed.

    `append` comes after the product, so the first entry already holds one factor. Multiplying keeps
    the sign, and the leading digits of a tiny number. `np.cumprod` on the list of factors gives the
    same running products.
  ko: |
    `slope`는 현재 상태를 `h0`로 미분한 값입니다. `h0`를 자기 자신으로 미분하면 1이므로 1에서
    시작합니다. 연쇄 법칙에 따라 스텝마다 `w_h * (1 - h**2)`을 곱합니다. `scalar_rnn`이 준 `h`는
    이미 `tanh`의 출력이므로 `tanh`를 다시 적용하지 않습니다.

    곱한 다음에 `append`를 하므로 첫 원소에도 이미 한 스텝이 반영되어 있습니다. 곱셈에서는 부호도,
    아주 작은 수의 앞자리 숫자도 사라지지 않습니다. 스텝별 미분값의 리스트에 `np.cumprod`를 써도
    같은 누적 곱이 나옵니다.
clip_by_global_norm:
  en: |
    `np.sum(grad**2)` adds up the squares of one array, whatever its shape. Python's `sum` adds
    those totals, and one root at the end gives `norm`.

    `scale` is one factor for all the arrays, so the direction stays the same. It is 1 unless the
    norm is too large. Small gradients are therefore never enlarged, and a norm of 0 is never
    divided by. `max_norm / max(norm, max_norm)` is the same factor without an `if`.

    `grad * scale` makes new arrays, while `*=` would modify the caller's. The `norm` that is
    returned is the one from before the clipping.
  ko: |
    `np.sum(grad**2)`은 모양이 어떻든 배열 하나의 제곱을 모두 더합니다. 그 합들을 파이썬의 `sum`으로
    더하고 마지막에 제곱근을 한 번 구하면 `norm`입니다.

    `scale`은 모든 배열에 똑같이 곱하는 배율이어서 방향이 바뀌지 않습니다. 노름이 너무 크지 않으면
    배율은 1입니다. 그래서 작은 기울기를 키우는 일도, 0인 노름으로 나누는 일도 없습니다.
    `max_norm / max(norm, max_norm)`으로 쓰면 `if` 없이 같은 배율을 얻습니다.

    `grad * scale`은 새 배열을 만듭니다. `*=`를 쓰면 호출한 쪽의 배열이 수정됩니다. 반환하는
    `norm`은 클리핑하기 전의 값입니다.
lstm_step:
  en: |
    One sum gives a `(B, 4H)` tensor, with the bias added once. `chunk(4, dim=-1)` cuts its columns
    into `i`, `f`, `g` and `o`, each `(B, H)`. Four slices would do the same.

    `new_c` is what the forget gate keeps of `c`, plus what the input gate lets in. The gates are
    shares, so they pass through `sigmoid`. The candidate `g` is content and may be negative, so it
    passes through `tanh`.

    `new_h` is made from `new_c`, not from the old `c`. The `tanh` there is only for `new_h`: the
    cell state is returned without it, which keeps the gradient's path through `c` free.
  ko: |
    합 한 번으로 `(B, 4H)` 텐서를 만들고, 편향은 한 번만 더합니다. `chunk(4, dim=-1)`은 그 열을 각각
    `(B, H)`인 `i`, `f`, `g`, `o`로 나눕니다. 슬라이스 네 개로 나눠도 됩니다.

    `new_c`는 망각 게이트가 `c`에서 남긴 것과 입력 게이트가 들여보낸 것의 합입니다. 게이트는
    비율이므로 `sigmoid`를 거칩니다. 후보 `g`는 내용이고 음수일 수도 있으므로 `tanh`를 거칩니다.

    `new_h`는 이전 `c`가 아니라 `new_c`로 만듭니다. 이때의 `tanh`는 `new_h`에만 쓰입니다. 셀 상태는
    `tanh`를 거치지 않은 채 반환하므로 기울기가 `c`를 지나는 경로가 막히지 않습니다.
gru_step:
  en: |
    The two products stay apart, each with its own bias, and each is cut into three `(B, H)` pieces.
    The reason is the candidate `n`: there `r` multiplies `h_n` alone, with its bias, and leaves
    `x_n` as it is. Once the products were added, that could no longer be done.

    The last line blends. Where `z` is near 1 the old `h` is kept, and where it is near 0 the
    candidate replaces it. `n + z * (h - n)` and `torch.lerp(n, h, z)` are the same blend.
  ko: |
    두 곱은 더하지 않고 따로 두며, 각각 자기 편향을 더한 뒤 `(B, H)` 세 조각으로 자릅니다. 후보 `n`
    때문입니다. `r`은 편향까지 포함한 `h_n`에만 곱하고 `x_n`은 그대로 두어야 하는데, 두 곱을 먼저
    더해 버리면 그렇게 할 수 없습니다.

    마지막 줄은 두 값을 섞습니다. `z`가 1에 가까운 자리에서는 이전 `h`가 남고, 0에 가까운 자리에서는
    후보로 바뀝니다. `n + z * (h - n)`이나 `torch.lerp(n, h, z)`도 같은 계산입니다.
batched_lstm:
  en: |
    This is the loop of `batched_rnn`, with `lstm_step` as the cell. `W_h` is `(H, 4H)`, so
    `len(W_h)` is `H`. `h` and `c` may start as the same tensor of zeros, because nothing writes
    into it: each step makes new tensors.

    The step's results get their own names, `new_h` and `new_c`, so that the old states are still
    there to choose from. The mask `real` then holds both `h` and `c` still in a row that has ended.
    If it held only `h`, the returned `c` would have read the junk.

    Only the hidden state goes into `states`, with zeros in the padding. The brackets in the last
    line make `(h, c)` one item of the result.
  ko: |
    `batched_rnn`의 반복문에서 셀을 `lstm_step`으로 바꾼 것입니다. `W_h`가 `(H, 4H)`이므로
    `len(W_h)`는 `H`입니다. `h`와 `c`는 0으로 채운 같은 텐서에서 시작해도 됩니다. 스텝마다 새 텐서를
    만들 뿐, 그 텐서에 덮어쓰지 않기 때문입니다.

    스텝의 결과는 `new_h`와 `new_c`라는 이름으로 따로 받아서 이전 상태도 고를 수 있게 남겨 둡니다.
    그런 다음 마스크 `real`로 끝난 행의 `h`와 `c`를 둘 다 멈춥니다. `h`만 멈추면 쓰레기 값을 읽은
    `c`가 반환됩니다.

    `states`에는 은닉 상태만 넣고 패딩 자리에는 0을 넣습니다. 마지막 줄의 괄호는 `(h, c)`를 결과의
    원소 하나로 묶습니다.
