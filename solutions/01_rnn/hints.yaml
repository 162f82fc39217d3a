scalar_rnn:
  - Work out the first two states of the example on paper. What does the second need from the first?
  - Keep one variable for the current state, starting at h0. For each input, replace it with the new state, and then add it to a list.
memory_left:
  - Start with a signal of 1. What is left after one step, and after two?
  - Multiplying by the same number again and again is a power.
rnn_step:
  - This is one step of scalar_rnn, with a matrix product in place of each multiplication.
  - Follow the shapes. A (D,) vector times a (D, H) matrix is (H,), and NumPy's tanh acts on each entry.
rnn_forward:
  - This is the loop of scalar_rnn, with rnn_step as its body.
  - The default state needs H entries. Which argument's shape tells you H?
  - Choose the initial state, take one step for each row of xs, collect the new states, and join them into one array at the end.
batched_rnn:
  - Get it right without lengths first. The loop runs over the steps, and each pass handles all the rows at once.
  - At step t, comparing t with lengths tells you which rows are still real. What shape must that mask have to choose between two (B, H) tensors?
  - Compute the new state for every row. Rows that have ended keep their old state, and put zeros in states. Any tensor that you create needs x's device and dtype.
rnn_backward:
  - Run the forward pass first, because you need every state. Then solve the case T = 1 on paper.
  - A state's gradient has two parts, its row of d_states and what the next step hands back. So visit the steps from last to first.
  - At each step, pass the state's gradient through tanh. From that one vector come this step's row of d_xs, its share of both weight gradients (outer products), and what is handed back. What the first step hands back is d_h0.
gradient_decay:
  - Find the derivative of one state with respect to the state just before it. It has two factors.
  - The slope of tanh can be written with tanh's own output, and scalar_rnn gives you those outputs.
  - By the chain rule, the derivative of h_t with respect to h0 is the product of the first t one-step derivatives. Keep a running product.
clip_by_global_norm:
  - Imagine all the entries of all the arrays laid out as one long vector. How long is it?
  - Add up the squares of every array, and take one root at the end. Then choose one factor, which is 1 unless the norm is too large, and build a new list.
lstm_step:
  - One sum gives all four gates at once, as a (B, 4H) tensor.
  - Cut it into four equal pieces along the last axis. Three are gates between 0 and 1, and one is content between -1 and 1.
  - Update the cell first, from what is kept and what is written. The hidden state is made from the new cell.
gru_step:
  - Unlike in the LSTM, the two products cannot be added straight away. Which piece is treated differently?
  - Cut each product, with its own bias, into three pieces. Compute the two gates, then the candidate, then the blend.
batched_lstm:
  - This is batched_rnn with lstm_step as the cell, and two states to carry.
  - A row that has ended must hold on to both h and c. Only h goes into states.
