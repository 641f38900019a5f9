"""Vector instructions for the kernels' innermost loops, which are too short for the compiler to vectorise.

Each takes C-contiguous float32 arrays and flat offsets into them, and checks no bounds.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Any = extending.intrinsic  # callers leave out the first parameter, which mypy can't know
_LANES = 8
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_FAST = ("reassoc", "contract", "nsz")


@intrinsic
def add_scaled(_: Any, out: Any, at: Any, values: Any, start: Any, scale: Any, width: Any) -> Any:
    """out[at:at + width] += scale * values[start:start + width]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        target, source = _addresses(context, builder, signature, args)
        for vector, offset in _steps(builder, args[5]):
            first = builder.insert_element(vector(None), args[4], _INT(0))
            factor = builder.shuffle_vector(first, first, ir.VectorType(_INT, vector.count)(None))
            product = builder.fmul(factor, _load(builder, source, offset, vector), flags=_FAST)
            total = builder.fadd(_load(builder, target, offset, vector), product, flags=_FAST)
            builder.store(total, builder.bitcast(builder.gep(target, [offset]), vector.as_pointer()), align=4)

    return types.void(out, types.intp, values, types.intp, types.float32, types.intp), emit


@intrinsic
def dot(_: Any, left: Any, at: Any, right: Any, start: Any, width: Any) -> Any:
    """left[at:at + width] @ right[start:start + width]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, signature, args)
        sums: list[Any] = []
        for vector, offset in _steps(builder, args[4], sums):
            product = builder.fmul(*(_load(builder, address, offset, vector) for address in addresses), flags=_FAST)
            builder.store(builder.fadd(builder.load(sums[-1]), product, flags=_FAST), sums[-1])
        name = f"llvm.vector.reduce.fadd.v{_LANES}f32"
        lanes, tail = map(builder.load, sums)
        reduce = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_FLOAT, [_FLOAT, lanes.type]), name)
        return builder.call(reduce, [builder.extract_element(tail, _INT(0)), lanes], fastmath=_FAST)

    return types.float32(left, types.intp, right, types.intp, types.intp), emit


@intrinsic
def prefetch(_: Any, values: Any, start: Any) -> Any:
    """Start to bring the cache line of values[start] from memory."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(values, types.intp), emit


def _addresses(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Resolve the first two (array, offset) pairs of arguments."""
    arrays = (context.make_array(signature.args[at])(context, builder, args[at]) for at in (0, 2))
    return [builder.gep(array.data, [offset]) for array, offset in zip(arrays, args[1:4:2], strict=True)]


def _steps(builder: Any, width: Any, sums: list[Any] | None = None) -> Iterator[tuple[Any, Any]]:
    """Emit a loop over whole vectors, then one over the leftover numbers. Each adds an accumulator to `sums`."""
    whole = builder.and_(width, width.type(-_LANES))
    for lanes, start, stop in (_LANES, width.type(0), whole), (1, whole, width):
        vector = ir.VectorType(_FLOAT, lanes)
        if sums is not None:
            sums.append(cgutils.alloca_once_value(builder, vector(None)))
        with cgutils.for_range_slice(builder, start, stop, width.type(lanes)) as (offset, _):
            yield vector, offset


def _load(builder: Any, address: Any, offset: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(address, [offset]), vector.as_pointer()), align=4)
