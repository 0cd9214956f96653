"""Functions with Python control flow. `to_static` reads their source, so they need a file."""

from typing import Any

import paddle


def if_else(x: Any) -> Any:
    if x.mean() > 0:
        y, z = x + 1, x.sum()
    elif x.max() > 0:
        y, z = x * x, x.min()
    else:
        y, z = -x, x.max()
    return y * z


def if_only(x: Any) -> Any:
    if x.sum() > 1 and x.min() < 0:
        x = paddle.abs(x)
    return x


def early_return(x: Any) -> Any:
    if x.sum() > 0:
        return x * 2
    return x - 1


def one_sided_variable(x: Any) -> Any:
    if x.sum() > 0:
        doubled = x * 2
        x = doubled + 1
    return x


def while_tensor(x: Any) -> Any:
    steps = 0
    while x.sum() < 100:
        x = x * 2 + 1
        steps += 1
    return x, steps


def for_range(x: Any) -> Any:
    total = paddle.zeros_like(x[0])
    for row in range(paddle.shape(x)[0]):
        total = total + x[row]
    return total


def for_rows(x: Any) -> Any:
    total = paddle.zeros([1], x.dtype)
    for number, row in enumerate(x):
        total += row.sum() * number
    return total


def break_continue(x: Any) -> Any:
    for step in range(paddle.shape(x)[0]):
        if step == 1:
            continue
        if x.sum() > 50:
            break
        x = x + 1
    return x


def nested_loops(x: Any) -> Any:
    for row in range(paddle.shape(x)[0]):
        for column in range(paddle.shape(x)[1]):
            x = x + x[row, column]
    return x


def list_append(x: Any) -> Any:
    rows = []
    for row in range(paddle.shape(x)[0]):
        rows.append(paddle.tanh(x[row]))
    return paddle.stack(rows), paddle.concat(rows), len(rows)


def list_pop(x: Any) -> Any:
    rows = []
    for row in range(paddle.shape(x)[0]):
        rows.append(x[row])
    last = rows.pop()
    return last + rows[0]


def assign_items(x: Any) -> Any:
    y = x + 1
    y[0] = 0
    for row in range(paddle.shape(x)[0]):
        y[row, 1:] = x[row, :-1]
    return y


def builtins(x: Any) -> Any:
    assert x.sum() > 0
    print(x)
    return x * float(x.max()) + int(x.min()) + len(x)


def in_place(x: Any) -> Any:
    y = x + 1
    y.scale_(2.0)
    y.add_(x)
    return y.reshape_([-1])
