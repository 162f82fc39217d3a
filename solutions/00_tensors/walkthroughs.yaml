format: 1
count_steps:
  en: |
    `x.shape` holds three sizes, and the first line unpacks them into three names. The number of
    features does not matter here, so it gets the name `_`, which by custom means "not used".

    Each of the `B` samples has `T` steps, so there are `B * T` in all. `x.shape[0] * x.shape[1]`
    is just as right. Unpacking gives the sizes names, and fails at once if `x` has the wrong
    number of axes.
  ko: |
    `x.shape`에는 크기가 세 개 들어 있고, 첫 줄은 이것을 변수 세 개에 나눠 담습니다. 특징의 수는
    여기서 필요 없으므로, 쓰지 않는 값에 흔히 붙이는 이름 `_`로 받습니다.

    샘플이 `B`개이고 샘플마다 스텝이 `T`개이므로 모두 `B * T`개입니다. `x.shape[0] * x.shape[1]`도
    맞습니다. 다만 나눠 담으면 크기에 이름이 생기고, `x`의 축 수가 틀렸을 때 바로 오류가 납니다.
at_step:
  en: |
    The indices follow the order of the axes, `(B, T, D)`. The `:` keeps every sample. The number
    `t` picks one step and removes that axis. The features are not named, so they are all kept, and
    the result is `(B, D)`.

    `x[:, t, :]` says the same in full. `x[t]` would pick sample `t`, and not step `t`.
  ko: |
    인덱스는 축의 순서 `(B, T, D)`대로 적습니다. `:`은 모든 샘플을 남기고, 숫자 `t`는 스텝 하나를
    고르면서 그 축을 없앱니다. 특징 축은 적지 않았으므로 그대로 남아서 결과는 `(B, D)`입니다.

    다 적으면 `x[:, t, :]`입니다. `x[t]`라고 쓰면 스텝 `t`가 아니라 샘플 `t`를 고르게 됩니다.
scale_rows:
  en: |
    Broadcasting lines shapes up from the right. So `scales`, which is `(B,)`, would meet the `D`
    features of `x`. That is usually an error, but when `B` equals `D` it silently scales the
    columns.

    `scales[:, None]` is a column, `(B, 1)`. Its axis of size 1 is repeated along each row, so a
    whole row gets one number. `scales.unsqueeze(1)` and `scales.reshape(-1, 1)` make the same
    column.
  ko: |
    브로드캐스팅은 모양을 오른쪽부터 맞춥니다. 그래서 `(B,)`인 `scales`를 그대로 곱하면 `x`의 특징
    `D`개와 짝지어집니다. 대개는 오류가 나지만, `B`와 `D`가 같으면 오류 없이 열마다 곱해집니다.

    `scales[:, None]`은 열 `(B, 1)`입니다. 크기가 1인 축이 행을 따라 되풀이되므로 한 행 전체에 같은
    숫자가 곱해집니다. `scales.unsqueeze(1)`이나 `scales.reshape(-1, 1)`로도 같은 열을 만듭니다.
offset_table:
  en: |
    `i` holds the row numbers as a column, `(n_rows, 1)`. `j` holds the column numbers as a row,
    `(n_columns,)`. In `j - i`, broadcasting repeats `i` sideways and `j` downwards, so every pair
    meets once.

    Without the `None` both would be rows, and there would be no table. `torch.arange` counts in
    integers, so the result holds integers too. Attention's masks are built from a column and a row
    in the same way.
  ko: |
    `i`는 행 번호를 담은 열 `(n_rows, 1)`이고, `j`는 열 번호를 담은 행 `(n_columns,)`입니다.
    `j - i`를 계산하면 브로드캐스팅으로 `i`는 옆으로, `j`는 아래로 되풀이되어 모든 짝이 한 번씩
    만납니다.

    `None`이 없으면 둘 다 행이어서 표가 만들어지지 않습니다. `torch.arange`는 정수로 세므로 결과도
    정수입니다. 어텐션의 마스크도 이렇게 열과 행으로 만듭니다.
project:
  en: |
    The sum over `d` in the docstring is a matrix product. `x @ W` joins the last axis of `x` with
    the first axis of `W`, and carries `B` and `T` along: `(B, T, D) @ (D, H)` is `(B, T, H)`.

    `b` is `(H,)`, so it lines up with the last axis and is added at every step of every sample. No
    loop and no new axis is needed. `torch.matmul(x, W)` is another way to write the product.
  ko: |
    독스트링에서 모든 `d`에 대해 더하는 계산이 곧 행렬 곱입니다. `x @ W`는 `x`의 마지막 축과 `W`의
    첫 번째 축을 맞물리고, `B`와 `T`는 그대로 둡니다. `(B, T, D) @ (D, H)`는 `(B, T, H)`입니다.

    `b`는 `(H,)`이므로 마지막 축과 짝지어져 모든 샘플의 모든 스텝에 더해집니다. 반복문도 새 축도
    필요 없습니다. 행렬 곱은 `torch.matmul(x, W)`로 써도 됩니다.
center_rows:
  en: |
    `dim=-1` takes one mean for each row, however many axes `x` has. Without it, the whole tensor
    would share one mean.

    `keepdim=True` leaves that axis in place with size 1, so each mean is repeated along its own
    row. Without it, the means of a square table would be subtracted from the columns, with no
    error. `x.mean(-1)[..., None]` puts the axis back afterwards, and is right too.
  ko: |
    `dim=-1`을 주면 `x`의 축이 몇 개든 행마다 평균이 하나씩 나옵니다. 이것을 빼면 텐서 전체의 평균
    하나만 나옵니다.

    `keepdim=True`는 그 축을 크기 1로 남겨서, 각 평균이 자기 행을 따라 되풀이되게 합니다. 이것을
    빼면 정사각형 표에서는 오류도 없이 평균이 열과 짝지어집니다. `x.mean(-1)[..., None]`처럼 축을
    나중에 다시 붙여도 맞습니다.
stack_powers:
  en: |
    `steps` is a Python list of `n_steps` tensors, each `(B, D)`. `range` stops before its second
    number, so `range(1, n_steps + 1)` gives the powers from 1 to `n_steps`. A `for` loop with
    `append` builds the same list.

    `torch.stack` joins them along a new axis, and `dim=1` puts that axis between `B` and `D`. The
    default, `dim=0`, would give `(T, B, D)`. An RNN collects its states in just this way.
  ko: |
    `steps`는 `(B, D)` 텐서 `n_steps`개가 든 파이썬 리스트입니다. `range`는 두 번째 숫자 바로 앞에서
    멈추므로 `range(1, n_steps + 1)`은 1부터 `n_steps`까지의 지수를 줍니다. `for` 반복문과
    `append`로도 같은 리스트를 만들 수 있습니다.

    `torch.stack`은 새 축을 만들어 텐서들을 쌓고, `dim=1`은 그 축을 `B`와 `D` 사이에 놓습니다.
    기본값인 `dim=0`으로는 `(T, B, D)`가 됩니다. RNN도 바로 이렇게 상태를 모읍니다.
swap_halves:
  en: |
    `x.chunk(2, dim=1)` cuts the features into two pieces, `first` and `second`. The 2 is the number
    of pieces, not their size. Without `dim`, it would cut the batch.

    `torch.cat` joins the pieces in the other order, along the same axis, so the shape is `(B, D)`
    again. `torch.stack` would add a third axis. You can also cut with the slices `x[:, :half]` and
    `x[:, half:]`, where `half` is `D // 2`.
  ko: |
    `x.chunk(2, dim=1)`은 특징을 `first`와 `second` 두 조각으로 자릅니다. 2는 조각의 크기가 아니라
    개수입니다. `dim`을 주지 않으면 배치를 자르게 됩니다.

    `torch.cat`은 같은 축을 따라 두 조각을 반대 순서로 이어 붙이므로 모양이 다시 `(B, D)`가 됩니다.
    `torch.stack`을 쓰면 축이 하나 늘어납니다. `half`를 `D // 2`로 두고 슬라이스 `x[:, :half]`와
    `x[:, half:]`로 잘라도 됩니다.
update_rows:
  en: |
    `t < lengths` gives one True or False for each row, `(B,)`. Broadcasting would line that up with
    the features, so `[:, None]` makes it the column `is_running`, `(B, 1)`.

    `torch.where` then takes whole rows from `new` where the mask is True, and from `old` elsewhere.
    It returns a new tensor, so `old` is not modified, as it would be by an assignment to its rows.
    `batched_rnn` uses this to stop the rows that have ended.
  ko: |
    `t < lengths`는 행마다 True나 False가 하나씩 든 `(B,)`입니다. 그대로 브로드캐스팅하면 특징과
    짝지어지므로, `[:, None]`을 붙여 `(B, 1)` 모양의 열 `is_running`으로 만듭니다.

    그러면 `torch.where`가 마스크가 True인 행은 `new`에서, 나머지 행은 `old`에서 통째로 가져옵니다.
    새 텐서를 반환하므로, `old`의 행에 직접 대입할 때와 달리 `old`가 수정되지 않습니다.
    `batched_rnn`에서는 이 방법으로 끝난 행을 멈춥니다.
flatten_by_feature:
  en: |
    In `x` the entries lie step by step, and `reshape` never changes their order. So a reshape alone
    gives the right shape with the wrong contents.

    `transpose(1, 2)` comes first, and makes `(B, D, T)`, in which the steps of one feature are
    neighbours. `reshape(B, D * T)` then only removes the inner brackets. `flatten(1)` can take the
    place of that reshape, and needs no sizes.
  ko: |
    `x`의 원소는 스텝 순서대로 놓여 있고, `reshape`는 원소의 순서를 바꾸지 않습니다. 그래서
    `reshape`만 하면 모양은 맞아도 내용이 틀립니다.

    먼저 `transpose(1, 2)`로 `(B, D, T)`를 만들면 한 특징의 스텝들이 서로 이웃하게 됩니다. 그다음의
    `reshape(B, D * T)`는 안쪽 괄호만 없앱니다. 이 자리에 `flatten(1)`을 쓰면 크기를 적지 않아도
    됩니다.
prepend_zeros:
  en: |
    `zeros` is one step for every sample, `(B, 1, D)`. It needs the axis of size 1, because
    `torch.cat` joins only along an axis that both tensors have. Here that is the steps, `dim=1`.

    `x.new_zeros` takes the dtype and the device from `x`. A plain `torch.zeros` is float32 on the
    CPU: it would turn integers into floats, and fail on a GPU. `torch.zeros_like(x[:, :1])` is
    another right way.
  ko: |
    `zeros`는 샘플마다 스텝이 하나씩 있는 `(B, 1, D)`입니다. `torch.cat`은 두 텐서에 모두 있는 축을
    따라서만 이어 붙이므로 크기가 1인 축이 필요합니다. 여기서는 스텝 축인 `dim=1`입니다.

    `x.new_zeros`는 dtype과 장치를 `x`에서 가져옵니다. 그냥 `torch.zeros`로 만들면 CPU의
    float32여서, 정수가 실수로 바뀌고 GPU에서는 오류가 납니다. `torch.zeros_like(x[:, :1])`로
    만들어도 맞습니다.
slope_at:
  en: |
    `point` is a Python number, which autograd cannot follow. So the first line wraps it in the
    tensor `x`, with `requires_grad=True`. `f(x)` then records each operation that it does.

    `backward` goes through that record in reverse. It returns nothing: the slope is stored in
    `x.grad`, on the input and not on the result. `item` turns that tensor into the Python float
    that the docstring asks for.
  ko: |
    `point`는 파이썬 숫자여서 자동 미분이 따라갈 수 없습니다. 그래서 첫 줄에서
    `requires_grad=True`를 주어 텐서 `x`로 감쌉니다. 그러면 `f(x)`가 하는 연산이 모두 기록됩니다.

    `backward`는 그 기록을 거꾸로 따라갑니다. 반환하는 값은 없고, 기울기는 결과가 아니라 입력 쪽의
    `x.grad`에 저장됩니다. `item`은 이 텐서를 독스트링이 요구하는 파이썬 float로 바꿉니다.
TwoLayers:
  en: |
    `__init__` makes each layer once and stores it on `self`. That is how `nn.Module` finds the
    weights, so that they can be trained. The output width of `hidden`, `d_hidden`, is the input
    width of `output`.

    Read `forward` from the inside out: `hidden`, then `tanh`, then `output`. The shapes are
    `(B, d_in)`, `(B, d_hidden)` and `(B, d_out)`. Without `tanh`, the two linear layers could do no
    more than one. Three lines with a name for each result are just as good.
  ko: |
    `__init__`은 각 층을 한 번만 만들어 `self`에 저장합니다. 그래야 `nn.Module`이 가중치를 찾아내어
    학습할 수 있습니다. `hidden`의 출력 차원 `d_hidden`이 곧 `output`의 입력 차원입니다.

    `forward`는 안쪽부터 읽으세요. `hidden`, `tanh`, `output` 순서입니다. 모양은 `(B, d_in)`,
    `(B, d_hidden)`, `(B, d_out)`으로 바뀝니다. `tanh`가 없으면 선형 층 두 개가 하는 일은 층 하나와
    다르지 않습니다. 중간 결과마다 이름을 붙여 세 줄로 써도 좋습니다.
