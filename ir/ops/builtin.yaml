# The ops that give a program its structure. The verifier has rules of its own for their types.
ops:
  builtin.combine:
    operands: any elements*
    results: list out
    shape: combine
  builtin.constant:
    attributes: any value
    results: any out
  builtin.parameter:
    attributes: str parameter_name
    results: any out
  builtin.set_parameter:
    operands: any value
    attributes: str parameter_name
    results: ""
  builtin.shadow_output:
    operands: any value
    attributes: str output_name
    results: ""
  builtin.slice:
    operands: list vector
    attributes: i32 index
    results: any out
    shape: unpack
  builtin.split:
    operands: list vector
    results: any elements*
    shape: unpack
  cf.has_elements:
    operands: any stack
  cf.stack_create:
    results: any stack, any inlet, any outlet
  cf.tuple_pop:
    operands: any outlet
    results: any elements*
  cf.tuple_push:
    operands: any inlet, any elements*
    results: ""
  cf.yield:
    operands: any values*
    results: ""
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
  select_output:
    operands: mask, any x
    results: any out*
  while:
    operands: cond, any inputs*
    results: any out*
    regions: 1
