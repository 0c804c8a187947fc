"""C, C++, Objective-C and CUDA, which share headers, linkage and most of their syntax.

Resolved in C and C++: includes, relative, under `include/` or by path suffix; `static` and
anonymous namespaces; prototypes, which have no nodes and lead to their definitions (several are
ambiguous); macros and the calls in their bodies; function pointers as references; namespaces and
`using`; out-of-line methods; base initialisers; overloads; templates; smart pointers. Attribute and
iteration macros, and types as macros' arguments; designated initialisers. A `.h` file counts as
`header`, and is read as C unless its content is C++, Objective-C or CUDA.

Not resolved in C and C++: whatever a macro expands to, members included; a `#define` inside an
enum; compiler flags (all branches of an `#if` are read, or the first if they split a statement);
calls through function pointer fields; argument-dependent lookup; template specialisations;
constructors of fields.

Resolved in CUDA: all that C++ has; a kernel launch is a call; headers with `__global__` or
`__device__` are read as CUDA.

Not resolved in CUDA: launches through `cudaLaunchKernel` are references; inline PTX.

Resolved in Objective-C: all that C has; a `.h` file with `@interface`, `@protocol` or `@class` is
read as Objective-C; methods by selector (`Cart.add:count:`); messages to classes, `self`, `super`
and typed receivers; `alloc` and `init`; properties and instance variables; protocols and `id<P>`;
categories, on framework classes too.

Not resolved in Objective-C: messages to `id`; `@selector`; dot syntax has no edge to an accessor;
`+` and `-` methods of one selector share a node; C++ classes and templates in `.mm` (partial). A
MATLAB `.m` file is skipped.
"""
