dropout:
  A draw equal to p has no weight:
    - "torch.rand(x.shape, device=x.device) >= p => torch.rand(x.shape, device=x.device) > p"
TransformerBlock:
  The weights are not used:
    - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False) => self.attn(h, h, h, attn_mask=attn_mask, need_weights=None)"
    - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False) => self.attn(h, h, h, attn_mask=attn_mask, )"
    - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False) => self.attn(h, h, h, attn_mask=attn_mask, need_weights=True)"
PostNormBlock:
  The weights are not used:
    - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False) => self.attn(x, x, x, attn_mask=attn_mask, need_weights=None)"
    - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False) => self.attn(x, x, x, attn_mask=attn_mask, )"
    - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False) => self.attn(x, x, x, attn_mask=attn_mask, need_weights=True)"
DecoderBlock:
  The weights are not used:
    - "self.self_attn(h, h, h, attn_mask=future, need_weights=False) => self.self_attn(h, h, h, attn_mask=future, need_weights=None)"
    - "self.self_attn(h, h, h, attn_mask=future, need_weights=False) => self.self_attn(h, h, h, attn_mask=future, )"
    - "self.self_attn(h, h, h, attn_mask=future, need_weights=False) => self.self_attn(h, h, h, attn_mask=future, need_weights=True)"
    - "self.cross_attn( self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False ) => self.cross_attn( self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=None )"
    - "self.cross_attn( self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False ) => self.cross_attn( self.norm2(x), memory, memory, key_padding_mask=memory_padding, )"
    - "self.cross_attn( self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False ) => self.cross_attn( self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=True )"
