"""Python's own names. Listed here so that the graph does not depend on the running interpreter."""

_STANDARD_MODULES = """
    __future__ _thread _typeshed abc aifc annotationlib argparse array ast asynchat asyncio
    asyncore atexit audioop base64 bdb binascii binhex bisect builtins bz2 cProfile calendar cgi
    cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression
    concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses
    dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip
    enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc
    genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http
    idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3
    linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder
    msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator
    optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib
    poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data
    pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets
    select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver
    spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep
    struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile
    termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback
    tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv
    warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile
    zipimport zlib zoneinfo
"""
_BUILTINS = """
    ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup
    BlockingIOError BrokenPipeError BufferError BytesWarning ChildProcessError
    ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError
    DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception
    ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning
    GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError
    IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError
    NameError None NotADirectoryError NotImplemented NotImplementedError OSError OverflowError
    PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError
    RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration
    StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True
    TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError
    UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError
    ZeroDivisionError _IncompleteInputError __annotations__ __build_class__ __builtins__
    __class__ __debug__ __doc__ __file__ __import__ __loader__ __name__ __package__ __path__
    __spec__ abs aiter all anext any ascii basestring bin bool breakpoint bytearray bytes
    callable chr classmethod compile complex copyright credits delattr dict dir divmod enumerate
    eval exec exit filter float format frozenset getattr globals hasattr hash help hex id input
    int isinstance issubclass iter len license list locals long map max memoryview min next
    object oct open ord pow print property quit range raw_input repr reversed round set setattr
    slice sorted staticmethod str sum super tuple type unichr unicode vars xrange zip
"""
_OBJECT_MEMBERS = """
    __annotations__ __bases__ __delattr__ __dict__ __dir__ __doc__ __eq__ __format__
    __getattribute__ __getstate__ __hash__ __init__ __init_subclass__ __module__ __mro__ __name__
    __ne__ __new__ __qualname__ __reduce__ __reduce_ex__ __repr__ __setattr__ __str__
    __subclasses__ mro
"""

OBJECT_MEMBERS = frozenset(_OBJECT_MEMBERS.split())
STANDARD_MODULES = frozenset(_STANDARD_MODULES.split())
BUILTINS = frozenset(_BUILTINS.split())

#: The note of each dictionary that a module's own code stores in an attribute: (name, value).
STORED = "stored"

# Flags of a class.
ABC, METACLASS = "abc", "metaclass"
IS_TABLE = "table=True"  # As SQLModel spells it among the bases.
# Flags of a field.
ANNOTATED, HAS_DEFAULT, NO_PARAMETER = "annotated", "default", "no parameter"
