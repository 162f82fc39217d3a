rms_norm:
  - Which number does each token need, and what shape must it have to divide that token's features?
  - The largest float16 is 65504, and 300 squared is more. Do the arithmetic in a wider dtype, and go back to the input's at the end.
swiglu:
  - Two branches start from the same x, and both are (..., H). Only one of them is bent.
  - Give each branch a line and a name of its own, because * and @ bind equally in Python.
route_top_k:
  - One torch function gives the largest entries along an axis together with their indices, in order.
  - Choose first and normalise afterwards, so that the experts that lost take no share.
mixture_of_experts:
  - Routing gives each token k indices and k weights. For one expert, how would you find the tokens that chose it?
  - Loop over the experts, not the tokens. A token that did not choose the expert can be given a weight of 0.
  - For each expert, work out its weight for every token, multiply its output by that, and add the product to a running total.
grouped_query_attention:
  - For N = 6 and G = 2, write down the group of each head. Is it 0, 1, 0, 1, 0, 1 or 0, 0, 0, 1, 1, 1?
  - Once every query head has its own copy of its group's keys and values, the rest is the attention that you know.
cached_attention:
  - Draw the mask for 3 cached tokens and 2 new ones. It has 2 rows and 5 columns; which single entry is blocked?
  - Append the new keys and values to the cached ones along the token axis. The same two tensors serve for attending and as the new cache.
  - New token i stands at position S + i, and keys after that are blocked. With as many groups as heads, grouped_query_attention does the rest.
tiled_attention:
  - Attention is a fraction, with a sum of exp(score) * value above and a sum of exp(score) below. A sum can be built up in pieces.
  - Keep three things for each query, the best score so far and the two sums measured against it. When the best score rises by 1, by what factor do the old sums change?
  - For each tile, compute and mask its scores, update the best score, shrink both sums, and add the tile's terms. Divide once, at the end.
