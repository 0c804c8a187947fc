"""The names that Objective-C and CUDA have without any declaration in the project."""

from __future__ import annotations

import re

from graphify.languages.rules import Linker

_APPLE = re.compile(
    r"k?(?:NS|UI|CF|CG|CA|CL|AV|MK|WK|SC|Sec|XCT|XC)[A-Z]|(?:dispatch|objc|class|method|sel|os)_"
    r"|(?:id|BOOL|SEL|IMP|Class|YES|NO|nil|Nil|instancetype|_cmd|MIN|MAX)$"
)
_CUDA = re.compile(
    r"(?:cu|cuda|cublas|cublasLt|cudnn|curand|cufft|nccl|nvtx|atomic)[A-Z]|CU[A-Z]*_|make_[a-z]+\d$"
    r"|(?:threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3|half2?|(?:float|u?int|double)[234]"
    r"|(?:exp|log|sqrt|rsqrt|pow|tanh|sin|cos|fabs|fmax|fmin)f|min|max)$"
)


def provides(linker: Linker, path: str, name: str) -> bool:
    if linker.notes(path, "objc"):
        return bool(_APPLE.match(name))
    return linker.language(path) == "cuda" and bool(_CUDA.match(name))
