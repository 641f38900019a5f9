"""The one instruction that numba cannot express, for kernels that read a large array in no order."""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

intrinsic: Any = extending.intrinsic  # callers leave out the first parameter, which mypy can't know
_INT = ir.IntType(32)


@intrinsic
def prefetch(_: Any, values: Any, start: Any) -> Any:
    """Start to bring the cache line of `values.flat[start]` from memory. LLVM has this hint for every processor."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])
        address = builder.bitcast(address, cgutils.voidptr_t)  # so that one kernel may ask for several types
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(values, types.intp), emit
