train_bpe:
  The error's message is free:
    - "ValueError(n_merges) => ValueError(None)"
  The same encoding:
    - 'text.encode("utf-8") => text.encode("UTF-8")'
encode:
  The same encoding:
    - 'text.encode("utf-8") => text.encode("UTF-8")'
decode:
  The error's message is free:
    - "ValueError(token) => ValueError(None)"
  The same encoding:
    - 'data.decode("utf-8", errors="replace") => data.decode(errors="replace")'
    - 'data.decode("utf-8", errors="replace") => data.decode("UTF-8", errors="replace")'
adamw_step:
  The error's message is free:
    - "ValueError(step) => ValueError(None)"
train_classifier:
  The same encoding:
    - 'Path(path).read_text(encoding="utf-8") => Path(path).read_text(encoding="UTF-8")'
  The same encoding where UTF-8 is the default, though not on Windows:
    - 'Path(path).read_text(encoding="utf-8") => Path(path).read_text(encoding=None)'
  The design is free, and this one learns as well:
    - "present[[columns[word] for word in message.split() if word in columns]] = 1 => present[[columns[word] for word in message.split() if word in columns]] = 2"
    - "range(1, 21) => range(2, 21)"
    - "range(1, 21) => range(1, 22)"
    - "adamw_step(W, W.grad, m, v, step, lr=0.1) => adamw_step(W, W.grad, m, v, step, lr=1.1)"
beam_search:
  The error's message is free:
    - "ValueError(n_beams) => ValueError(None)"
