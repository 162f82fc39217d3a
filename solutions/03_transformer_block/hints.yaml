layer_norm:
  - Every vector along the last axis has its own mean and variance. What shape must they have to be combined with x?
  - Reductions have an option that keeps the reduced axis with size 1. If you use torch's variance, read what it divides by.
  - Subtract the mean, average the squares of what is left, add eps, and divide by the root. Scale and shift come last.
gelu:
  - GELU is x times the chance that a standard normal number falls below x.
  - torch has the error function. The one in Python's math module takes a single number and has no gradient.
feed_forward:
  - A matrix product acts on the last axis and leaves the leading axes alone, so no loop or reshape is needed.
  - Widen to H features and add the bias, apply your gelu, then narrow back to D features and add the other bias.
dropout:
  - There are two cases. Deal first with the one in which nothing happens.
  - A uniform random number between 0 and 1 falls below p with chance p. You need one for each entry, on x's device.
  - Turn the random numbers into a mask of survivors, apply it to x, and scale so that the average stays the same.
TransformerBlock:
  - Build the five layers under the docstring's names first. The parameter count tells you when their sizes are right.
  - Read the documentation of nn.MultiheadAttention for three things. Which layout does it assume, what does it return, and which of its two masks is (T, T)?
  - Keep the normalised copy under a name of its own, and give it to the attention three times. Add the result, after drop, to the x that was not normalised. Then do the same with ffn.
PostNormBlock:
  - The layers are those of TransformerBlock. Only forward changes.
  - Each sublayer reads x as it is. Add its output, after drop, to x, and let the norm of that sum be the new x.
DecoderBlock:
  - This is TransformerBlock with one more sublayer in the middle. Which sequence gives its queries, and which its keys and values?
  - Nobody passes the causal mask in, so make it in forward, for this call's T and on x's device. It is True where the key comes after the query.
  - The causal mask goes to the self-attention alone. memory_padding goes to the cross-attention alone, as its mask of padded keys.
