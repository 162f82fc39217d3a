pair_counts:
  - Write five ids on paper and circle each pair of neighbours. How many circles are there?
  - Loop over the position of a pair's left id, and stop one short of the end. Use the tuple of the two ids as the key, and add 1 to its count, which is 0 if the key is new.
merge_pair:
  - Build a new list. Deleting from a list while you loop over it makes the loop skip ids.
  - After a merge, the pair's right id is used up. What must the loop do so that it is not copied too?
  - Keep a position in a while loop. If there is a next id and the two make the pair, append new_id and move on by 2. Otherwise append the id and move on by 1.
train_bpe:
  - One round is a call of pair_counts, a choice and a call of merge_pair. The next round counts the merged ids, not the first ones.
  - Of several equal items, max returns the first that it meets. In which order should it meet the pairs?
  - Refuse a negative n_merges, then turn the text into a list of bytes. In round i, count the pairs, leave the loop if there are none, choose the best, merge it into 256 + i and note it.
encode:
  - Nothing is counted here. The merges were chosen in training, and you only replay them.
  - Start from the list of the text's bytes. For each merge in turn, call merge_pair on the result of the one before, with 256 plus the merge's position as the new id.
decode:
  - Work in bytes until the very end. One id may hold only a part of a Korean letter.
  - Make a list that gives the bytes of each id. The first 256 entries are single bytes, and each merge adds one entry made of two earlier ones.
  - Check each id before looking it up, because a negative index raises no error. Join the bytes of all ids, and decode them once, with errors="replace".
adamw_step:
  - The line m = ... only gives the name m to a new tensor, and the caller's tensor stays as it was. Which operations write into a tensor?
  - m and v are stored without the correction. m_hat and v_hat are new tensors, which only this step uses.
  - Check step first. Then, under torch.no_grad(), write the new averages into m and v, compute m_hat and v_hat from them, and write the new value into param.
train_classifier:
  - Read a few lines of data/messages.txt. Could you tell the topic from the words alone, in any order?
  - Give each word of the file a column and each label a number. A message becomes a row with 1 for each known word that it holds, and one matrix turns that row into logits.
  - Stack all rows once. Then repeat about 20 times, with a learning rate near 0.1, clearing the gradient, computing the cross-entropy, going backward and updating. Return an inner function that makes one row and looks up the label of its largest logit.
beam_search:
  - Keep each beam's tokens and score together. Work through the docstring's example on paper, and list all candidates of each step.
  - The candidates of all beams compete in one list. A kept candidate that is finished moves to a second list, where it waits until the end.
  - In each step, fill a new list with candidates, making each one's tokens with + so that no two share a list. Sort by minus the score and then by the tokens, and share the first n_beams between the finished list and the new beams. At the end, choose from both.
