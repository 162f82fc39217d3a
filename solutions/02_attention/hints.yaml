softmax:
  - Work out the softmax of 1, 2, 3 and of 1001, 1002, 1003 on paper. What cancels?
  - Shift each row so that its best score is 0. Then no exponential exceeds 1, and at least one equals 1.
  - Find the largest entry along dim, shift, exponentiate, and divide by the sum along dim. Both reductions must keep their axis so that they broadcast.
causal_mask:
  - Draw the table for 2 queries and 4 keys. The queries stand at positions 2 and 3; which keys lie in their future?
  - Comparing a column of query numbers with a row of key numbers gives the whole table at once. Make both on the device that was asked for.
padding_mask:
  - For one sample of length 2 and 4 keys, write the key numbers in a row and mark those that are padding.
  - Compare a row of key numbers with a column of lengths to get (B, S), then put two axes of size 1 in the middle.
scaled_dot_product_attention:
  - Get it right without a mask first. Count axes from the end, so that any number of leading axes works.
  - A blocked key must drop out before the softmax, or the other weights will not sum to 1. Which score has an exponential of exactly 0?
  - Find the queries whose keys are all blocked. Let their rows go through the softmax with finite scores, so that no NaN arises, and clear their weights afterwards.
split_heads:
  - Try it on a tensor of the numbers 0, 1, 2 and so on, and see where each one lands.
  - It takes two steps. Cut the feature axis into heads and their features, then move the head axis in front of the token axis.
merge_heads:
  - Undo the steps of split_heads, last one first.
  - A reshape can only join axes that are neighbours, so first bring the head axis next to the feature axis.
MultiHeadAttention:
  - You have written every part already. Write down the shape after each step, from (B, T, D) back to (B, T, D).
  - Decide once where the keys and values come from. After that, self-attention and cross-attention are the same code.
  - Project, split into heads, attend with the mask as it came, merge the heads, and project once more.
sinusoidal_encoding:
  - There are only d_model / 2 different angles in a row, and each is used twice.
  - Make a table of angles from a column of positions and a row of frequencies. Its sines go to the even columns and its cosines to the odd ones.
apply_rope:
  - The angles form a table with a row for each token and a column for each pair. It is the same for every sample and head.
  - Slices with a step of 2 give all the first members and all the second members of the pairs at once.
  - Make the angles in float32, take their sines and cosines, rotate, and interleave the two results again. Check the dtype of what you return.
