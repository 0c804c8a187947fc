"""The names that every Rust file has without an import."""

_PRELUDE = """
AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq
Err ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture
IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync
ToOwned ToString TryFrom TryInto Unpin Vec align_of bool char drop f32 f64 i128 i16 i32 i64 i8
isize size_of size_of_val str u128 u16 u32 u64 u8 usize
"""
PRELUDE = frozenset(_PRELUDE.split())

_CALL_MACROS = """
assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint eprintln
format format_args panic print println todo unimplemented unreachable write writeln
"""
#: The standard macros whose arguments are written like a call's.
CALL_MACROS = frozenset(_CALL_MACROS.split())

_MACROS = """
cfg column compile_error concat env file include include_bytes include_str line matches
module_path option_env stringify thread_local try vec
"""
MACROS = frozenset(_MACROS.split()) | CALL_MACROS

_MARKERS = """
AsRef Clone Copy Debug Default Display Eq Hash Into Ord PartialEq PartialOrd Send Sized Sync
Unpin
"""
#: Bounds that bring no method worth following.
MARKERS = frozenset(_MARKERS.split())

_DERIVED = """
borrow borrow_mut cmp eq fmt from hash into into_iter ne partial_cmp try_from try_into type_id
"""
#: Methods that `derive` or a blanket `impl` of the standard library gives to a type.
DERIVED = frozenset(_DERIVED.split())

#: Such methods whose result is known: the members of `Derived` in `library.txt`.
TYPED_DERIVED = frozenset({"clone", "default", "to_owned", "to_string"})

_BLANKET = """
clamp clone_from clone_into default ge gt hash_slice le lt max min source to_owned to_string clone
"""
#: All that a standard derive or a blanket `impl` may give to a type.
BLANKET_METHODS = DERIVED | frozenset(_BLANKET.split())

_INERT_ATTRIBUTES = """
allow async_trait bench cfg cold default deny deprecated derive doc error expect from ignore inline
instrument link_name macro_export macro_use main must_use no_mangle non_exhaustive path repr serde
should_panic skip source test track_caller warn
"""
#: Attributes that leave an item's name, parameters and members as they are written.
INERT_ATTRIBUTES = frozenset(_INERT_ATTRIBUTES.split())
#: Derives that add nothing which can be called without importing a trait.
INERT_DERIVES = MARKERS | {"Deserialize", "Error", "Serialize"}
