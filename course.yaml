# Every key is described in docs/course-file.md.
format: 1
title: From one number to a Transformer
language: en

limits:
  seconds: 5        # of the student's own time, for one test
  memory_mb: 1024
  output_mb: 10     # printed during one test

# The share of an exercise's points that its edge cases carry.
edge_share: 0.25

# The share that an answer keeps if one small change makes it right. Two changes keep its square.
slip_share: 0.6

# The least share of an exercise's points that a known mistake of this severity keeps.
severities:
  minor: 0.8        # a detail or a corner
  moderate: 0.6     # one step of the idea
  major: 0.4        # the idea itself
  no_work: 0        # the input, or zeros

# Built-ins that would do an exercise for the student. A pattern matches the name of a torch
# operation, or module.function of library code that runs one.
bans:
  library_rnn: ["rnn_tanh*", "rnn_relu*", "*_rnn", "*_rnn_layer", "torch.nn.modules.rnn.*"]
  library_gated_cells: ["*lstm*", "gru", "*gru_cell*", "*_rnn", "*_rnn_layer", "torch.nn.modules.rnn.*"]
  autograd:
    - "backward"
    - "grad"
    - "torch.autograd.functional.*"
    - "torch.autograd.forward_ad.*"
    - "torch._functorch.eager_transforms.*"
  library_attention:
    - "*attention*"
    - "_transformer_encoder_layer_fwd"
    - "_transform_bias_rescale_qkv"
    - "torch.nn.attention.*"
    - "torch.nn.modules.transformer.*"
  library_softmax: ["*softmax*", "softmin", "*logsumexp", "logcumsumexp", "*cross_entropy", "cross_entropy_loss"]
  library_norms: ["*layer_norm*", "*rms_norm*", "*group_norm*", "*batch_norm*", "*instance_norm*"]
  library_rms_norm: ["*rms_norm*"]
  library_gelu: ["gelu*", "_addmm_activation"]
  library_dropout: ["*dropout*"]
  library_transformer:
    - "_transformer_encoder_layer_fwd"
    - "torch.nn.modules.transformer.__init__"
    - "torch.nn.modules.transformer.forward"
    - "torch.nn.modules.transformer._*_block"
  library_loss: ["*cross_entropy*", "nll_loss*"]
  library_optimizers: ["torch.optim.*", "_fused_adam*"]

assignments:
  tensors:
    folder: 00_tensors
    needed_from: batched_rnn   # A learner starts with rnn, and comes here when torch is needed.
    files:
      tensors.py:
        exercises:
          count_steps: {points: 2}
          at_step: {points: 3}
          scale_rows: {points: 4}
          offset_table: {points: 4}
          project: {points: 3}
          center_rows: {points: 4}
          stack_powers: {points: 4}
          swap_halves: {points: 4}
          update_rows: {points: 5}
          flatten_by_feature: {points: 4}
          prepend_zeros: {points: 4}
          slope_at: {points: 4}
          TwoLayers: {points: 5}

  rnn:
    folder: 01_rnn
    files:
      rnn_cell.py:
        not_allowed: [library_rnn]
        exercises:
          scalar_rnn: {points: 4}
          memory_left: {points: 2}
          rnn_step: {points: 3}
          rnn_forward: {points: 4}
          batched_rnn: {points: 7}
      bptt.py:
        not_allowed: [autograd]
        exercises:
          rnn_backward: {points: 8}
          gradient_decay: {points: 4}
          clip_by_global_norm: {points: 4}
      gated_cells.py:
        not_allowed: [library_gated_cells]
        exercises:
          lstm_step: {points: 4}
          gru_step: {points: 4}
          batched_lstm: {points: 6}

  attention:
    folder: 02_attention
    files:
      attention.py:
        not_allowed: [library_attention]
        exercises:
          softmax: {points: 5, not_allowed: [library_softmax]}
          causal_mask: {points: 5}
          padding_mask: {points: 4}
          scaled_dot_product_attention: {points: 10}
          split_heads: {points: 3}
          merge_heads: {points: 3}
          MultiHeadAttention: {points: 10}
      positional.py:
        exercises:
          sinusoidal_encoding: {points: 4}
          apply_rope: {points: 6}

  transformer_block:
    folder: 03_transformer_block
    files:
      layers.py:
        not_allowed: [library_norms, library_gelu, library_dropout]
        exercises:
          layer_norm: {points: 6}
          gelu: {points: 3}
          feed_forward: {points: 4}
          dropout: {points: 5}
      transformer_block.py:
        not_allowed: [library_transformer]
        exercises:
          TransformerBlock: {points: 12}
          PostNormBlock: {points: 8}
          DecoderBlock: {points: 12}

  modern_parts:
    folder: 04_modern_parts
    files:
      modern_parts.py:
        not_allowed: [library_rms_norm, library_attention]
        exercises:
          rms_norm: {points: 5}
          swiglu: {points: 4}
          route_top_k: {points: 5}
          mixture_of_experts: {points: 8}
          grouped_query_attention: {points: 8}
          cached_attention: {points: 10}
          tiled_attention: {points: 10}

  architectures:
    folder: 05_architectures
    files:
      parts.py: {}
      encoders.py:
        exercises:
          Bert: {points: 5}
          BertClassifier: {points: 2}
          patchify: {points: 3}
          ViT: {points: 4}
      decoders.py:
        exercises:
          GPT: {points: 5}
          LlamaAttention: {points: 6}
          Llama: {points: 4}
      encoder_decoders.py:
        exercises:
          Bart: {points: 5}
          relative_buckets: {points: 3}
          T5: {points: 4}
      model_cards.py:
        exercises:
          read_card: {points: 3}
          count_parameters: {points: 4}
          cache_bytes: {points: 2}

  training:
    folder: 06_training
    files:
      training.py:
        exercises:
          shift_labels: {points: 4}
          cross_entropy: {points: 8, not_allowed: [library_loss]}
          train_step: {points: 8}
          learning_rate: {points: 4}
      decoding.py:
        exercises:
          greedy_decode: {points: 7}
          softmax_with_temperature: {points: 3}
          top_k: {points: 4}
          top_p: {points: 6}
          next_token_probs: {points: 3}
          sample: {points: 3}

  text:
    folder: 07_text
    data: [data]
    files:
      bpe.py:
        exercises:
          pair_counts: {points: 4}
          merge_pair: {points: 5}
          train_bpe: {points: 7}
          encode: {points: 4}
          decode: {points: 6}
      adamw.py:
        not_allowed: [library_optimizers]
        exercises:
          adamw_step: {points: 8}
      classifier.py:
        exercises:
          train_classifier: {points: 7}
      beams.py:
        exercises:
          beam_search: {points: 9}
