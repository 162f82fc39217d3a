format: 1
pair_counts:
  en: |
    `i` is the position of a pair's left id. It stops one short of the end, because the last id has
    no right neighbour. With fewer than two ids the range is empty, and so is `counts`.

    `pair` is a tuple, since a list cannot be a key. `counts.get(pair, 0)` gives 0 for a pair that is
    new. `Counter(zip(ids, ids[1:]))`, with `Counter` from `collections`, does all this in one line.
  ko: |
    `i`는 쌍의 왼쪽 id가 놓인 위치입니다. 마지막 id에는 오른쪽 이웃이 없으므로 끝보다 하나 앞에서 멈춥니다. id가 두 개보다
    적으면 범위가 비고, `counts`도 빈 채로 남습니다.

    리스트는 키가 될 수 없으므로 `pair`는 튜플입니다. 처음 보는 쌍이면 `counts.get(pair, 0)`이 0을 줍니다. `collections`의
    `Counter`를 쓰면 `Counter(zip(ids, ids[1:]))` 한 줄로도 됩니다.
merge_pair:
  en: |
    The loop looks back instead of ahead. If the last id in `merged` and the next `token` make the
    pair, that last id is overwritten with `new_id`. Otherwise `token` is appended. `merged and`
    skips the comparison while the list is empty.

    `new_id` is not in the pair, so it is never merged again: `[7, 7, 7]` leaves its last 7. A
    `while` loop that looks ahead, and moves on by 2 after a merge, is just as good.
  ko: |
    이 반복문은 앞을 내다보지 않고 뒤를 돌아봅니다. `merged`의 마지막 id와 다음 `token`이 찾는 쌍이면 그 마지막 id를
    `new_id`로 덮어쓰고, 아니면 `token`을 덧붙입니다. 리스트가 비어 있는 동안에는 `merged and` 덕분에 비교를 건너뜁니다.

    `new_id`는 쌍에 들어 있지 않으므로 다시 병합되지 않습니다. 그래서 `[7, 7, 7]`의 마지막 7이 남습니다. 앞을 내다보다가
    병합한 뒤에 두 칸을 건너뛰는 `while` 문으로 써도 좋습니다.
train_bpe:
  en: |
    Each round counts `ids` anew, because the last merge has removed some pairs and made others. An
    empty `counts` means that fewer than two ids are left, and `max` would raise an error, so the
    loop ends first.

    `sorted(counts)` lists the pairs from the smallest, and `max` returns the first with the highest
    count. That settles ties. Without `sorted`, the pair that comes first in the text would win.
    `min` with the key `(-count, pair)` is another way.
  ko: |
    직전의 병합으로 사라진 쌍과 새로 생긴 쌍이 있으므로 매번 `ids`를 새로 셉니다. `counts`가 비었다면 남은 id가 두 개보다
    적다는 뜻입니다. 이때는 `max`가 오류를 내므로 그 전에 반복을 끝냅니다.

    `sorted(counts)`는 쌍을 작은 것부터 늘어놓고, `max`는 횟수가 가장 많은 것 가운데 첫 번째를 반환합니다. 동점은 이렇게
    해결됩니다. `sorted`가 없으면 텍스트에 먼저 나온 쌍이 뽑힙니다. `(-count, pair)`를 기준으로 `min`을 써도 됩니다.
encode:
  en: |
    `ids` starts as the bytes of the text, and each merge works on the result of the one before. The
    order matters, because a later merge may need an id that an earlier one makes. The new id is
    `256 + i` even if earlier merges found nothing.

    Real tokenizers skip the merges that cannot apply. They look at the pairs that are present, and
    merge the one that stands earliest in the list, until none is left. The result is the same.
  ko: |
    `ids`는 텍스트의 바이트에서 시작하고, 각 병합은 바로 앞 병합의 결과에 적용됩니다. 뒤의 병합이 앞의 병합에서 생긴 id를
    쓸 수 있으므로 순서가 중요합니다. 앞의 병합이 아무것도 찾지 못했더라도 새 id는 `256 + i`입니다.

    실제 토크나이저는 적용할 수 없는 병합을 건너뜁니다. 지금 있는 쌍 가운데 리스트에서 가장 앞에 있는 것을 병합하고, 그런
    쌍이 없어질 때까지 되풀이합니다. 결과는 같습니다.
decode:
  en: |
    `pieces[token]` holds the bytes of each id. A merge is made only of earlier ids, so
    `pieces[left]` and `pieces[right]` are ready when it needs them. The range check is written out
    because `pieces[-1]` would quietly give the last piece.

    `data` collects all the bytes and is decoded once, so a letter that is spread over several ids
    comes out whole. A recursive function that expands an id into its two halves works too.
  ko: |
    `pieces[token]`에는 각 id의 바이트가 들어 있습니다. 병합은 앞선 id로만 이루어지므로 `pieces[left]`와 `pieces[right]`는
    필요할 때 이미 준비되어 있습니다. `pieces[-1]`은 오류 없이 마지막 조각을 주기 때문에 범위는 직접 검사합니다.

    `data`에 바이트를 모두 모은 뒤 한 번만 디코딩하므로, 여러 id에 걸친 글자도 온전하게 나옵니다. id를 왼쪽과 오른쪽으로
    풀어 나가는 재귀 함수로 써도 됩니다.
adamw_step:
  en: |
    The check of `step` comes first, so a refused call changes nothing. `torch.no_grad()` lets us
    write into a `param` that requires gradients.

    `copy_` writes each new value into the caller's tensor, which `m = ...` would not do. `m_hat` and
    `v_hat` are new tensors, so the correction never gets into the stored averages. The decay
    multiplies `param` directly and does not pass through `m` and `v`: that is what sets AdamW apart
    from Adam. `*=` and `+=` work in place too.
  ko: |
    `step`을 가장 먼저 검사하므로 거부된 호출은 아무것도 바꾸지 않습니다. `torch.no_grad()` 안에서는 기울기가 필요한
    `param`에도 값을 쓸 수 있습니다.

    `copy_`는 호출한 쪽의 텐서에 새 값을 써 넣습니다. `m = ...`으로는 그렇게 되지 않습니다. `m_hat`과 `v_hat`은 새 텐서이므로
    저장된 평균에는 보정이 섞이지 않습니다. 가중치 감쇠는 `m`과 `v`를 거치지 않고 `param`에 바로 곱하는데, 이것이 AdamW와
    Adam의 차이입니다. `*=`와 `+=`도 제자리에서 값을 바꿉니다.
train_classifier:
  en: |
    `columns` gives each word of the file a position, and `bag` marks the words that a message holds.
    It skips unknown words, so any message gets a row. The rows are stacked into `x` once, outside
    the loop.

    The whole model is `W`, with a score for each word and label. It may start at zero, because there
    is no hidden layer. Each step clears the old gradient, takes a new one and calls `adamw_step`.
    `classify` turns the largest logit back into a label's name.

    Counting each label's words (naive Bayes), or a small network on embeddings, does as well.
  ko: |
    `columns`는 파일의 단어마다 위치를 하나씩 정해 주고, `bag`은 메시지에 들어 있는 단어를 표시합니다. 모르는 단어는
    건너뛰므로 어떤 메시지든 행이 만들어집니다. 이 행들은 반복문 밖에서 한 번만 `x`로 쌓습니다.

    모델은 단어와 레이블마다 점수를 하나씩 가진 `W`가 전부입니다. 은닉층이 없으므로 0에서 시작해도 됩니다. 스텝마다 이전
    기울기를 지우고 새로 구한 뒤 `adamw_step`을 호출합니다. `classify`는 가장 큰 로짓을 레이블 이름으로 되돌립니다.

    레이블별로 단어를 세는 방법(나이브 베이즈)이나 임베딩을 쓰는 작은 신경망도 잘 동작합니다.
beam_search:
  en: |
    Each beam is a pair `(tokens, score)`. The search starts with one: `n_beams` copies of it would
    fill the next step with copies too. `tokens + [token]` gives each candidate its own list. `rank`
    orders by falling score and then by tokens, which settles ties.

    A kept candidate that ends in `end` moves to `finished`. Left among the beams, it could be pushed
    out by texts that are ahead now and fall behind it later. The last line chooses from both lists.

    Scores never rise, so you may also stop as soon as a finished beam is ahead of all the others.
  ko: |
    각 빔은 `(tokens, score)` 쌍입니다. 탐색은 빔 하나로 시작합니다. 같은 빔 `n_beams`개로 시작하면 다음 스텝도 똑같은 빔으로
    채워집니다. `tokens + [token]`은 후보마다 리스트를 따로 만듭니다. `rank`는 점수가 높은 순으로, 같으면 토큰 순으로
    순서를 정하므로 동점이 해결됩니다.

    남긴 후보 가운데 `end`로 끝나는 것은 `finished`로 옮깁니다. 빔 사이에 그대로 두면, 지금은 앞서지만 나중에 뒤처질
    텍스트에 밀려날 수 있습니다. 마지막 줄은 두 리스트 전체에서 고릅니다.

    점수는 올라가지 않으므로, 끝난 빔 하나가 나머지 모두를 앞서면 바로 멈춰도 됩니다.
