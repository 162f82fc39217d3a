shift_labels:
  - Write 5, 6, 7, 0 on paper, and under each token the one that follows it. Which token has nothing under it, and which never appears in the second row?
  - Both results are slices of tokens along the step axis. Column t of targets comes from position t + 1, and that position is what you compare with the length.
  - Make a row of positions on the right device and compare it with a column of lengths to get a (B, T - 1) mask. Fill with an operation that returns a new tensor, because the two slices share their memory with tokens.
cross_entropy:
  - Start with one step. Its loss is the log of the sum of exp over all its logits, minus the target's logit. Torch has stable functions for this.
  - An ignored target cannot be used as an index. Either select the steps that count before looking anything up, or swap in a harmless id and leave those steps out afterwards.
  - Indexing with a boolean (B, T) mask turns the logits into (steps, V) and the targets into (steps,). Take log-probabilities along V, pick each row's target with gather, and average.
train_step:
  - You have already written the targets and the loss. What remains is the order of the calls around them.
  - backward adds to each parameter's grad, clipping changes grad, and the optimizer reads grad. That fixes their order, and tells you when the old gradients must be gone.
  - Set the mode, clear the gradients, make inputs and targets, compute the loss, go backward, clip, step. Torch's clipping function returns the norm that you need. Turn both numbers into floats.
learning_rate:
  - Sketch the curve and mark its three parts. What are the step and the rate at each corner?
  - For the decay, first compute how far through it you are, as a number that is 0 at warmup_steps, 1 at total_steps and never more than 1.
  - As that number goes from 0 to 1, the cosine of pi times it goes from 1 to -1. Map that range to 1..0, and then to peak..floor.
greedy_decode:
  - Leave out the two optional arguments at first. Each turn of the loop calls the model once, and adds one column to the tokens.
  - Of the model's (B, T, V) logits you need only the last step. Crop what the model reads in a variable of its own, so that the result keeps every token.
  - Keep one boolean per row that says whether it has ended, starting as False. On each turn, first overwrite the new token of the rows that have ended, then update the booleans.
softmax_with_temperature:
  - For a temperature above 0 this is a softmax along V. What does dividing the logits by 0.5 do to the gaps between them?
  - Temperature 0 needs its own branch. Find each row's best token, and put a 1 there in a tensor of zeros with the shape, dtype and device of the logits.
top_k:
  - torch.topk gives the best values of each row and their ids. It refuses a k above V.
  - Either put those values back at their ids in a tensor of zeros, or zero everything below the smallest of them. Then scale each row by its own total.
top_p:
  - Sort the example's row by hand, best first, and write the running total under it. Which tokens stay for p = 0.7, and for p = 0.1?
  - A token is dropped when the tokens before it have already reached p. The total before the best token is 0, so that one always stays.
  - Sort and keep the ids, zero by the total before each token, send each value back to its id with scatter, and scale each row by its own total.
next_token_probs:
  - This one needs no arithmetic. Call the three functions above it.
  - Pass each result on to the next function, and check k and p separately, because both may be given.
sample:
  - Lay a row's probabilities end to end along the line from 0 to 1. A uniform random point on that line falls on each token with just the right chance.
  - You can build that from a running total, or read the documentation of torch.multinomial. Look closely at what it does by default with a token that it has already drawn.
