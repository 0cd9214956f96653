"""The `build` command: runs each recipe, differentiates it, and saves the programs."""

import os
import random
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import paddle

from sweep.corpus import Failures, SweepError, normalise
from sweep.isolate import JobError, describe, isolated
from sweep.legacy import core, enter_static_mode, op_types, ops_of, serialise
from sweep.table import Recipe, read_recipes
from sweep.vocabulary import words

static = paddle.static

# An API may refuse one combination of dtype, rank and attributes, so a recipe gets several draws.
DRAWS = 6
SUFFIXES = ["", ".grad", ".grad2", ".grad3"]
# A gradient is worth a program only when it holds an op of its own order.
OP_OF_ORDER = ["", "", r"_(grad|double)_grad$", r"_triple_grad$"]


class NoGradientError(Exception):
    """The recipe has no gradient of the order asked for."""


@dataclass
class Built:
    programs: dict[str, bytes] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    op_types: set[str] = field(default_factory=set)
    final: bool = False  # The recipe trains or exports its program itself.


def variables_in(result: Any) -> list[Any]:
    return [v for v in paddle.utils.flatten(result) if isinstance(v, static.Variable)]


def is_differentiable(variable: Any) -> bool:
    return (
        variable.type == core.VarDesc.VarType.LOD_TENSOR
        and not variable.stop_gradient
        and (paddle.is_floating_point(variable) or paddle.is_complex(variable))
    )


def has_backward(program: Any) -> bool:
    role = core.op_proto_and_checker_maker.OpRole
    training = int(role.Backward) | int(role.Optimize)
    return any(
        op.has_attr("op_role") and op.attr("op_role") & training for op in ops_of(program.desc)
    )


def differentiate(program: Any, results: list[Any], order: int, rng: random.Random) -> list[Any]:
    """Appends `order` backward passes, and returns the gradients."""
    sources = [v for v in program.global_block().vars.values() if v.is_data]
    sources = list(filter(is_differentiable, sources + program.all_parameters()))
    for _ in range(order):
        results = list(filter(is_differentiable, results))
        if not results or not sources:
            raise NoGradientError
        try:
            if order == 1 and rng.random() < 0.7:
                real = [paddle.abs(v) if paddle.is_complex(v) else v for v in results]
                loss = rng.choice([paddle.mean, paddle.mean, paddle.sum])(real[0])
                for other in real[1:]:
                    loss += paddle.mean(other).astype(loss.dtype)
                static.append_backward(loss)
                block = program.global_block()
                names = [v.name + "@GRAD" for v in sources]
                return [loss, *(block.var(name) for name in names if block.has_var(name))]
            results = variables_in(static.gradients(results, sources))
        except RuntimeError as error:
            if "GradOpMaker has been registered" in str(error):
                raise NoGradientError from error
            raise
        for gradient in results:
            gradient.stop_gradient = False
    return results


def use_data_ops(enabled: bool) -> None:
    """Whether `static.data` emits a `data` op, which takes the place of a feed op."""
    flag = "FLAGS_enable_pir_in_executor"
    paddle.set_flags({flag: enabled})
    os.environ.pop(flag, None)
    if enabled:
        os.environ[flag] = "1"


def in_form(program: Any, results: list[Any], form: str) -> Any:
    feeds = [v for v in program.global_block().vars.values() if v.is_data]
    if form == "inference" and feeds and results and not has_backward(program):
        # What save_inference_model writes, without running the startup program for weights.
        return static.normalize_program(program, feeds, results)._remove_training_info()
    if form in ("inference", "fetch"):
        static.io.prepend_feed_ops(program, [v.name for v in feeds])
        static.io.append_fetch_ops(program, [v.name for v in results])
    return program


def build_once(recipe: Recipe, order: int, rng: random.Random, built: Built) -> None:
    form = rng.choice(["inference"] * 3 + ["fetch"] * 3 + ["raw", "data"])
    use_data_ops(form == "data")
    paddle.enable_static()
    np.random.seed(rng.randrange(2**32))
    main, startup = static.Program(), static.Program()
    main.random_seed = startup.random_seed = rng.choice([0, 0, rng.randrange(1, 1000)])
    with paddle.utils.unique_name.guard(), static.program_guard(main, startup):
        result = recipe.run(words(rng))
        finished, trained = isinstance(result, static.Program), has_backward(main)
        built.final = finished or trained
        if finished:
            built.programs[recipe.name] = serialise(result.desc)
            return
        results = variables_in(result)
        if order:
            results = differentiate(main, results, order, rng)
        programs = {recipe.name + SUFFIXES[order]: in_form(main, results, form)}
    if order:
        types = {op.type() for op in ops_of(main.desc)}
        if not has_backward(main) or not any(re.search(OP_OF_ORDER[order], t) for t in types):
            raise NoGradientError
    elif trained and startup.global_block().ops:
        programs[recipe.name + ".startup"] = startup
    built.programs |= {name: serialise(program.desc) for name, program in programs.items()}


def has_next_gradient(types: set[str], order: int) -> bool:
    """Asked of the registry first, since Paddle crashes on some gradients that it lacks."""
    gradients = [name for name in types if name.endswith("_grad")]
    return order == 0 or (bool(gradients) and all(map(core.has_grad_op_maker, gradients)))


def build_recipe(recipe: Recipe, seed: int) -> Built:
    built = Built()
    for order, suffix in enumerate(SUFFIXES):
        name, error = recipe.name + suffix, None
        for draw in range(DRAWS):
            try:
                build_once(recipe, order, random.Random(f"{seed} {name} {draw}"), built)
                break
            except NoGradientError:
                # Another draw can only help where this one may have been of integers.
                if order > 1 or not re.search(r"\b(n|NT)\b", recipe.code):
                    break
            except Exception as caught:
                error = error or describe(caught)
        if name not in built.programs:
            built.errors |= {name: error} if error else {}
            break
        types = op_types(built.programs[name])
        built.op_types |= types
        if built.final or not has_next_gradient(types, order):
            break
    return built


def build(out: Path, seed: int, pattern: str) -> int:
    enter_static_mode()
    recipes = [recipe for recipe in read_recipes() if fnmatchcase(recipe.name, pattern)]
    if not recipes:
        raise SweepError(f"no recipe matches {pattern}")
    out.mkdir(parents=True, exist_ok=True)

    # What Paddle sets up on first use is then inherited, not repeated in every child.
    build_recipe(Recipe("warm_up", "nn.Linear(M, N)(f(B, M))"), seed)

    broken, gradients = Failures(), Failures()
    types: set[str] = set()
    written = 0
    for recipe in recipes:
        try:
            built = isolated(partial(build_recipe, recipe, seed))
        except JobError as error:
            built = Built(errors={recipe.name: str(error)})
        types |= built.op_types
        for name, message in built.errors.items():
            (broken if name == recipe.name else gradients).add(normalise(message), name)
        for name in (recipe.name + suffix for suffix in [*SUFFIXES, ".startup"]):
            path = out / f"{name}.pdmodel"
            if name in built.programs:
                path.write_bytes(built.programs[name])
                written += 1
            else:
                path.unlink(missing_ok=True)  # It may be left from another seed.

    print(f"{written} programs with {len(types)} op types, from {len(recipes)} recipes")
    broken.show("Recipes that failed")
    gradients.show("Gradients that Paddle failed to build")
    return 0
