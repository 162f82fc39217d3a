LlamaAttention:
  Keys and values have the same length:
    - "cache[0] => cache[1]"
relative_buckets:
  Both formulas give e at n = e:
    - "n < e => n <= e"
T5:
  None is false:
    - "relative_buckets(t - t[:, None], False, self.n_buckets, self.max_distance) => relative_buckets(t - t[:, None], None, self.n_buckets, self.max_distance)"
