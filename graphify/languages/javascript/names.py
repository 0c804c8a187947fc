"""The names that ECMAScript, TypeScript, browsers, Node.js and test runners provide."""

_NODE_MODULES = """
assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
dns domain events fs http http2 https inspector module net os path perf_hooks process punycode
querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi
worker_threads zlib
"""

_LANGUAGE = """
AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date
Error EvalError FinalizationRegistry Float32Array Float64Array Function Infinity Int16Array
Int32Array Int8Array Intl Iterator JSON Map Math NaN Number Object Promise Proxy RangeError
ReferenceError Reflect RegExp Set SharedArrayBuffer String Symbol SyntaxError TypeError URIError
Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly arguments
decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN
parseFloat parseInt undefined unescape
"""

_TYPES = """
ArrayBufferLike ArrayBufferView ArrayLike AsyncDisposable AsyncGenerator AsyncIterable
AsyncIterableIterator AsyncIterator Awaited Capitalize ConstructorParameters Disposable Exclude
Extract Generator InstanceType Iterable IterableIterator IteratorResult JSX Lowercase NoInfer NodeJS
NonNullable Omit Parameters Partial Pick PromiseLike PropertyDescriptor PropertyKey Readonly
ReadonlyArray ReadonlyMap ReadonlySet Record RegExpExecArray RegExpMatchArray Required ReturnType
TemplateStringsArray ThisType Uncapitalize Uppercase
"""

_HOSTS = """
AbortController AbortSignal Audio Blob BroadcastChannel Buffer Bun CSS CustomEvent DOMException
DOMParser Deno Document DocumentFragment Element Event EventSource EventTarget File FileReader
FormData Headers Image IntersectionObserver KeyboardEvent MessageChannel MessageEvent MouseEvent
MutationObserver Node NodeList PointerEvent ReadableStream Request RequestInit ResizeObserver
Response Storage Text TextDecoder TextEncoder TransformStream URL URLSearchParams WebSocket Window
Worker WritableStream XMLHttpRequest __dirname __filename alert atob btoa cancelAnimationFrame
clearImmediate clearInterval clearTimeout confirm console crypto customElements define document
fetch getComputedStyle global history indexedDB localStorage location module navigator performance
process prompt queueMicrotask requestAnimationFrame require screen self sessionStorage setImmediate
setInterval setTimeout structuredClone window
BeforeUnloadEvent StorageEvent
CloseEvent DragEvent ErrorEvent FocusEvent InputEvent ProgressEvent TouchEvent WheelEvent
"""

_TEST_RUNNERS = (
    "after afterAll afterEach before beforeAll beforeEach describe expect it jest test vi"
)

NODE_MODULES = frozenset(_NODE_MODULES.split())
BUILTINS = frozenset(f"{_LANGUAGE} {_TYPES} {_HOSTS} {_TEST_RUNNERS}".split())

# For `absence`, which must know all that a call without a declaration may mean.
_RARER_FUNCTIONS = """
addEventListener afterSuite assert beforeSuite bench blur cancelIdleCallback close context
createImageBitmap dispatchEvent expectAsync expectTypeOf assertType fail fbq fdescribe fit focus ga
gc getSelection gtag importScripts jQuery matchMedia moveBy moveTo onTestFailed onTestFinished open
pending postMessage print removeEventListener reportError requestIdleCallback resizeBy resizeTo
scroll scrollBy scrollTo setup showDirectoryPicker showOpenFilePicker showSaveFilePicker specify
spyOn spyOnAllFunctions spyOnProperty stop suite suiteSetup suiteTeardown teardown xcontext
xdescribe xit xtest
"""
_EMITTER = """
addListener captureRejections defaultMaxListeners emit errorMonitor eventNames getMaxListeners
listenerCount listeners off on once prependListener prependOnceListener rawListeners
removeAllListeners removeListener setMaxListeners
"""
GLOBAL_FUNCTIONS = frozenset(_RARER_FUNCTIONS.split())
EMITTER_MEMBERS = frozenset(_EMITTER.split())
ERROR_MEMBERS = frozenset(
    {"captureStackTrace", "cause", "isError", "message", "name", "stack", "stackTraceLimit"}
)
