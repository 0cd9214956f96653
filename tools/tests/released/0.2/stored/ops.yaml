# A user's specs and translation rules, with every key that 0.1 lacked.
version: 1
ops:
  custom_op.track:
    operands: x, mean, log
    attributes: i32 n=1, bool keep_dim=false @..2.6, bool keepdim=false @3.0.., bool fast=false,
      i32[] pads=[]
    results: out, mean_out, mask?
    shape: dims x[...,m,k] -> [...,min(m,k)*n] _ _
    effects: aliases out=x, updates mean, writes log, hint fast, random, external
    traits: keeps-sign
    renamed: keep_dim=keepdim
    quirks: onednn @3.0..
    lacks: bool int8 @..2.6, float16 @..3.1
  custom_op.table:
    attributes: i64[] values
    effects: constant values
  custom_op.end:
    operands: any values*
    results: ""
    effects: terminator
  custom_op.prefetch:
    operands: x
    effects: hint
    traits: moves, counts, sized-by-data, sequences
rules:
  track:
    op: custom_op.track
    slots: mean_out=MeanOut
    adds: scales=floats[]
    extras: mask
    blanks: Bias
