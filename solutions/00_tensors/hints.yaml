count_steps:
  - The values in x do not matter here, only its sizes. Which two of the three sizes count?
  - Unpack the shape into three names, and multiply two of them.
at_step:
  - An index picks along the first axis, which is the sample. The step is the second axis.
  - Write a colon for the axis that you keep whole, and t for the next one.
scale_rows:
  - Shapes are lined up from the right, so scales (B,) meets the features of x, and not its rows.
  - Make scales a column, of shape (B, 1), before you multiply.
offset_table:
  - Along a row, j runs 0, 1, 2 and so on. Down a column, i does.
  - Make the row numbers a column (n_rows, 1), and subtract it from a row of the column numbers.
project:
  - A sum over d of products is what the matrix product computes. Which operator is that?
  - The product of (B, T, D) and (D, H) is (B, T, H). Adding b (H,) then reaches every step.
center_rows:
  - Take the mean along the last axis alone. Counting axes from the end works for any number of them.
  - The means must line up with their rows, so keep the axis that you averaged, with size 1.
stack_powers:
  - First make a Python list of n_steps tensors, each (B, D). The first power is 1, not 0.
  - Join the list along a new axis. In (B, T, D), which number has the axis T?
swap_halves:
  - Cut x into two equal pieces along its last axis.
  - Join the two pieces again in the other order, along the axis that you cut.
update_rows:
  - Comparing t with lengths gives one True or False for each row.
  - That mask is (B,). To choose whole rows of a (B, D) tensor, it must be a column, (B, 1).
flatten_by_feature:
  - A reshape alone keeps the entries in their order, which is step by step. Try it on the example.
  - First exchange the two axes, so that x is (B, D, T). Then join its last two axes.
prepend_zeros:
  - Make the zeros as a tensor of one step, (B, 1, D), and join it to x along the axis of the steps.
  - Plain zeros are float32 and on the CPU. Ask x to make them, and they will be like x.
slope_at:
  - Autograd follows only a tensor that was made with requires_grad=True. Make one from point.
  - Call f on it, and send the result backward. The slope is then stored in the tensor that you made, and has to become a Python number.
TwoLayers:
  - __init__ makes the two layers and stores them on self, under the names in the docstring.
  - forward calls the stored layers like functions, with tanh between them.
