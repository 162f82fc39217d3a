Bert:
  - Three tables give each token three vectors. For each table, what are the indices, and what shape do they have?
  - The padding describes keys, which are the last axis of the scores (B, N, T, T). Give it axes of size 1 for the heads and the queries.
  - Make the default segments and the positions on the device of ids. Sum the three embeddings, normalise once, and pass the states from block to block with the same mask.
BertClassifier:
  - Your Bert does nearly all the work, and needs all three arguments.
  - From the states (B, T, D), pick one position for every text, to get (B, D). Two linear layers and a tanh remain.
patchify:
  - A pixel's row is made of two numbers, which row of patches and which row inside the patch. The same goes for its column.
  - Split H and W into two axes each, which gives six axes. Write down what each one counts.
  - Move the two axes that count patches in front of the three that describe one patch, and only then merge each group.
ViT:
  - After patchify and patch_proj you have a sentence (B, T, D). From there on it is much like BERT.
  - The class token is one vector, and each picture needs it as its first token. Make it (B, 1, D) before you join it to the patches.
  - Join, add one position embedding for each of the T + 1 tokens, run the blocks, and keep only the first token for the norm and the head.
GPT:
  - Start from your Bert. What goes, what does the mask block now, and where does the norm move to?
  - There is no head layer. The token table's weight is (V, D) and the states are (B, T, D); one product gives (B, T, V).
LlamaAttention:
  - First make it work for cache=None. parts.py has the functions for splitting, rotating, masking, attending and merging.
  - With a cache, the number of earlier tokens changes three things, the positions, the keys and values, and the mask.
  - Project, split into N or G heads, rotate the new queries and keys, and append to the cache. That is the cache to return. Only then repeat each of its heads for its group of queries.
Llama:
  - The loop is GPT's, but a block here takes two things and returns two things.
  - Walk through the blocks and their caches together, using None for each when there are none, and collect the returned caches in a new list.
Bart:
  - encode is your Bert without segments, reading its position table two rows further down.
  - In decode, read the arguments of Block.forward. Two masks go in, one for each attention.
  - The causal mask is (T, T) and belongs to self-attention. The padding is about the S keys of the memory and belongs to cross-attention.
relative_buckets:
  - Treat the direction first. Reduce both cases to a distance n that is never negative, a number of buckets m, and an amount to add at the end.
  - Compute the near answer and the far answer for every entry, and then choose between them entry by entry. Keep 0 out of the logarithm.
T5:
  - The masks and loops are BART's. What is new is the bias, which is made once for a stack and given to each of its blocks.
  - Make a square table of offsets whose entry in row i and column j is j - i. Check it on paper for three tokens.
  - Looking the buckets up in a bias table puts the heads on the last axis. The scores have them before the queries and the keys, so move that axis.
read_card:
  - For the first four answers, read each model's constructor, or the table in the handout.
  - For the attention, compare G with N. Remember that G may be missing or None, and think about N = 1.
count_parameters:
  - Go through the constructor line by line, and through parts.py for each part that it uses. Which linear layers have biases?
  - Count the tables, one block, and the one norm outside the blocks separately. BERT and GPT have blocks of the same size.
  - To check yourself, build a toy model, add up numel() over its parameters, and compare with your formula for the same sizes.
cache_bytes:
  - Look at the shape of the cache that your LlamaAttention returns. How many such tensors does a whole model hold?
  - In GPT every head has its own keys and values, so together they are as wide as the model.
