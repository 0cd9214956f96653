# The ops that give a program its structure. The verifier has rules of its own for their types.
ops:
  builtin.combine:
    operands: any elements*
    results: list out
    shape: combine
    effects: aliases out=elements
    traits: keeps-sign
  builtin.constant:
    attributes: any value
    results: any out
    effects: constant value
  builtin.parameter:
    attributes: str parameter_name
    results: any out
  builtin.set_parameter:
    operands: any value
    attributes: str parameter_name
    results: ""
    effects: external
  builtin.shadow_output:
    operands: any value
    attributes: str output_name
    results: ""
    effects: external
  builtin.slice:
    operands: list vector
    attributes: i32 index
    results: any out
    shape: unpack
    effects: aliases out=vector
    traits: moves
  builtin.split:
    operands: list vector
    results: any elements*
    shape: unpack
    effects: aliases elements=vector
    traits: moves
  cf.has_elements:
    operands: any stack
    shape: fixed 1 as bool
  cf.stack_create:
    results: any stack, any inlet, any outlet
  cf.tuple_pop:
    operands: any outlet
    results: any elements*
    effects: writes outlet
  cf.tuple_push:
    operands: any inlet, any elements*
    results: ""
    effects: writes inlet
  cf.yield:
    operands: any values*
    results: ""
    effects: terminator
  if:
    operands: cond
    attributes: bool fake_false_branch?
    results: any out*
    regions: 2
  pylayer:
    operands: any inputs*
    results: any out*
    regions: 1
  select_input:
    operands: mask, any inputs*
    results: any out
    shape: select
    effects: aliases out=inputs
  select_output:
    operands: mask, any x
    results: any out*
    shape: copies
  while:
    operands: cond, any inputs*
    results: any out*
    regions: 1
