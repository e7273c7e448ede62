"""How a build of the kernel is compiled, and where the result is kept.

The kernel's steps are plain functions. numba would optimise each, and again in every caller. Here it only
translates them, and the whole is optimised once, which takes a fraction of the time.
"""

import hashlib
import inspect
import logging
import operator
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numba
import platformdirs
from numba.core import compiler, ir, ir_utils, typed_passes, untyped_passes
from numba.core.caching import UserProvidedCacheLocator
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.extending import intrinsic

from upperhand.kernel.compiled import draws
from upperhand.kernel.compiler import machine
from upperhand.kernel.compiler.builds import AnyBuild, D20Build
from upperhand.kernel.layout import Record
from upperhand.rules import arithmetic
from upperhand.rules.abilities import firing, rows
from upperhand.rules.d20 import words
from upperhand.rules.luck import cards, chance
from upperhand.schemas import limits

# Nothing is allocated or raised in the loop, so it needs neither reference counts nor division checks.
_BARE = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

log = logging.getLogger(__name__)


@cache
def cache_dir() -> Path:
    """Named after every source that is compiled in: numba itself notices edits to one file only."""
    rules = (Path(inspect.getfile(module)) for module in (arithmetic, firing, rows, cards, chance))
    kernel = Path(__file__).parents[1]
    own = (*sorted(kernel.glob("compile[dr]/*.py")), kernel / "records.py", kernel / "layout.py")
    steps = Path(inspect.getfile(words)).parent
    d20 = (
        *sorted(steps.glob("steps/*.py")),
        steps / "records.py",
        steps / "words.py",
        kernel / "d20" / "trials.py",
    )
    sources = b"".join(path.read_bytes() for path in (*own, *rules, *d20, Path(inspect.getfile(limits))))
    root = os.environ.get("UPPERHAND_CACHE_DIR") or platformdirs.user_cache_dir("upperhand")
    return Path(root, "kernel", hashlib.sha256(sources).hexdigest()[:16])


def compiled(function: Callable[[int], None], build: AnyBuild) -> Callable[[int], None]:
    """`function` of one address, with all that it calls: free of the GIL, and cached."""
    entry = FunctionType(function.__code__, function.__globals__)
    entry.__qualname__ = f"{function.__name__}_{build.name}"
    pipeline = type("Pipeline", (_Pipeline,), {"program": _Program(build, entry.__qualname__)})
    usual = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_CacheByHash.__name__}"
    try:
        jit = numba.njit(numba.void(numba.int64), nogil=True, cache=True, pipeline_class=pipeline, **_BARE)
        made: Callable[[int], None] = jit(entry)
        return made
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual


class _CacheByHash(UserProvidedCacheLocator):  # type: ignore[misc]
    """Leaves the source's own folder out of the path, so that equal copies share what one has compiled."""

    def get_cache_path(self) -> str:
        return str(cache_dir())

    @classmethod
    def from_function(cls, function: object, source: str) -> "_CacheByHash":
        return cls(function, source)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Holds every step of a build. All but the entry are private to it, since builds share their names."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and self.name not in function.name:
                function.linkage = "internal"
        # What gains from vectors is written with them, in `machine`, and no loop is long enough to unroll.
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _Program:
    """One build while it is compiled."""

    def __init__(self, build: AnyBuild, name: str) -> None:
        self.constants, self.name = build.constants, name
        # The steps of `d20` call each other from many places, so the optimiser picks which to inline.
        self.inlines = not isinstance(build, D20Build)
        self.library: Any = None
        self.pipeline: Any = None
        self._steps: dict[object, Any] = {min: machine.lesser, max: machine.greater}

    def step(self, value: object) -> Any:
        """What compiled code calls in place of `value`, if that is a function of ours."""
        value = draws.word if value is chance.word else value
        if isinstance(value, FunctionType) and value not in self._steps:
            self._steps[value] = self._as_step(value)
        return self._steps.get(value) if callable(value) else None

    def _as_step(self, function: Callable[..., object]) -> Any:
        state = self.pipeline.state
        flags = state.flags.copy()
        flags.no_compile = flags.no_cpython_wrapper = True
        is_apart = hasattr(function, "is_kept_apart")
        flags.forceinline = self.inlines and not is_apart

        @cache
        def translated(*types: Any) -> Any:
            contexts = state.typingctx, state.targetctx
            return compiler.compile_extra(
                *contexts, function, types, None, flags, {}, self.library, type(self.pipeline)
            )

        def call(typing_context: Any, *arguments: Any) -> Any:
            step = translated(*map(numba.types.unliteral, arguments))

            def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                if is_apart:
                    context.declare_function(builder.module, step.fndesc).attributes.add("noinline")
                passed = numba.core.cgutils.unpack_tuple(builder, values[0])
                return context.call_internal_no_propagate(builder, step.fndesc, step.signature, passed)[1]

            return step.signature.return_type(numba.types.StarArgTuple(step.signature.args)), generate

        return intrinsic(call)


@register_pass(mutates_CFG=False, analysis_only=False)
class _Specialise(FunctionPass):  # type: ignore[misc]
    """Puts in the build's constants, and its steps."""

    _name = "upperhand_specialise"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        program, code = state.pipeline.program, state.func_ir
        for block in code.blocks.values():
            block.body = [
                line
                for line in block.body
                if not (isinstance(line, ir.SetAttr) and line.attr in program.constants)
            ]
            for line in block.find_insts(ir.Assign):
                written, named = line.value, line.value.value if isinstance(line.value, ir.Global) else None
                if isinstance(line.value, ir.Expr) and line.value.op == "getattr":
                    owner = ir_utils.guard(ir_utils.get_definition, code, line.value.value)
                    if isinstance(owner, ir.Global) and isinstance(owner.value, ModuleType):
                        named = getattr(owner.value, line.value.attr)
                    elif isinstance(owner, ir.Global) and _is_record(owner.value):
                        line.value = _of_record(owner.value, line.value.attr, line.loc)
                    elif line.value.attr in program.constants:
                        line.value = ir.Const(program.constants[line.value.attr], line.loc)
                elif _is_surely_0(code, line.value):
                    line.value = ir.Const(0, line.loc)
                if step := program.step(named):
                    line.value = ir.Global(line.target.name, step, line.loc)
                elif _is_record(named):
                    line.value = ir.Const(0, line.loc)
                if isinstance(written, ir.Expr) and isinstance(line.value, ir.Const):
                    found = code._definitions[line.target.name]
                    found[:] = (line.value if each is written else each for each in found)
            block.body = [each for line in block.body for each in _with_quick_division(code, block, line)]
        state.typingctx.refresh()
        return True


def _with_quick_division(code: Any, block: Any, line: Any) -> list[Any]:
    value = line.value if isinstance(line, ir.Assign) else None
    if not (isinstance(value, ir.Expr) and value.op == "binop" and value.fn is operator.floordiv):
        return [line]
    divisor = ir_utils.guard(ir_utils.get_definition, code, value.rhs)
    if not (isinstance(divisor, ir.Const) and divisor.value > 0):
        return [line]
    function = block.scope.redefine("$floor_of", line.loc)
    line.value = ir.Expr.call(function, (value.lhs, value.rhs), (), line.loc)
    return [ir.Assign(ir.Global("floor_of", machine.floor_of, line.loc), function, line.loc), line]


def _is_surely_0(code: Any, value: Any) -> bool:
    """Bits of fields that are 0 are 0 too, and what hangs on them then need not be compiled."""
    if not (isinstance(value, ir.Expr) and value.op == "binop" and value.fn in (operator.and_, operator.or_)):
        return False
    sides = (ir_utils.guard(ir_utils.get_definition, code, side) for side in (value.lhs, value.rhs))
    zeros = [isinstance(side, ir.Const) and side.value == 0 for side in sides]
    return any(zeros) if value.fn is operator.and_ else all(zeros)


def _is_record(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Record)


def _of_record(record: type[Record], name: str, place: Any) -> Any:
    """Compiled code asks a record's class only for `at` and for constants."""
    if name == "at":
        return ir.Global(name, machine.reader_of(record.DTYPE), place)
    return ir.Const(getattr(record, name), place)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """Only the passes that integers, records and loops need."""

    program: _Program

    def define_pipelines(self) -> list[Any]:
        program, state = self.program, self.state
        if program.library is None:
            log.info("Compiling the kernel for this kind of fight, which is done once and takes some seconds")
            state.library = program.library = _Library(state.targetctx.codegen(), program.name)
            program.pipeline = self
            program.library.enable_object_caching()
        passes = PassManager("kernel")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            _Specialise,
            untyped_passes.DeadBranchPrune,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]
