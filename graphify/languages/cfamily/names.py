"""Names that belong to the languages, their standard libraries and POSIX."""

#: Words that stand before a parenthesis without being called.
KEYWORDS = frozenset(
    """
    if else for while do switch return sizeof alignof _Alignof typeof decltype defined void int
    char long short unsigned double float bool catch throw new delete noexcept operator asm
    volatile static_assert _Static_assert _Generic _Pragma __attribute__ __declspec
    """.split()  # noqa: SIM905
)

#: The same as bytes, with the compilers' own.
NOT_CALLED = frozenset(word.encode() for word in KEYWORDS) | frozenset(
    b"""
    __typeof__ __typeof __asm__ __asm __volatile__ __alignof__ goto inline alignas _Alignas
    offsetof _Atomic constexpr explicit requires case const auto
    """.split()
)

#: Standard and system headers by their first component, without `.h`. C++ may prefix a `c`.
STANDARD_HEADERS = frozenset(
    """
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
    stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath
    threads time uchar wchar wctype aio arpa dirent dlfcn fcntl fnmatch getopt glob grp libgen
    linux mach malloc net netdb netinet poll pthread pwd regex sched semaphore spawn strings sys
    syslog termios unistd utime windows winsock2 io algorithm any array atomic barrier bit
    bitset charconv chrono codecvt compare concepts condition_variable coroutine deque exception
    execution expected filesystem format forward_list fstream functional future initializer_list
    iomanip ios iosfwd iostream istream iterator latch list map memory memory_resource mutex new
    numbers numeric optional ostream print queue random ranges ratio set shared_mutex
    source_location span sstream stack stdexcept stop_token streambuf string_view system_error
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray
    variant vector version
    """.split()  # noqa: SIM905
)

#: The commonest names that those headers declare outside `std`.
STANDARD_NAMES = frozenset(
    """
    abort abs accept access alloca assert atexit atof atoi atol bind bsearch calloc ceil chdir
    chmod clock clock_gettime close closedir connect cos dlclose dlopen dlsym dup dup2 errno
    execv execvp exit exp fabs fclose fcntl fdopen feof ferror fflush fgetc fgets fileno floor
    fmod fopen fork fprintf fputc fputs fread free fscanf fseek fstat fsync ftell ftruncate
    fwrite getc getchar getcwd getenv getopt getpid getsockname getsockopt gettimeofday gmtime
    htonl htons ioctl isalnum isalpha isatty isdigit islower isprint isspace isupper kill labs
    link listen localtime log longjmp lseek lstat malloc memchr memcmp memcpy memmove memset
    mkdir mktime mmap munmap nanosleep ntohl ntohs offsetof open opendir perror pipe poll pow
    pread printf putc putchar puts pwrite qsort raise rand read readdir readlink realloc recv
    remove rename rewind rmdir round scanf select send setenv setjmp setsockopt shutdown
    sigaction signal sin sleep snprintf socket sprintf sqrt srand sscanf stat stderr stdin
    stdout strcasecmp strcat strchr strcmp strcpy strdup strerror strftime strlen strncasecmp
    strncat strncmp strncpy strndup strrchr strstr strtod strtok strtol strtoll strtoul strtoull
    sysconf system tan time tolower toupper typeid unlink usleep va_arg va_copy va_end va_list
    va_start vfprintf vprintf vsnprintf wait waitpid write DIR EAGAIN EBADF EEXIST EINTR EINVAL
    ENOENT ENOMEM EOF EXIT_FAILURE EXIT_SUCCESS FILE INT_MAX INT_MIN SIZE_MAX UINT_MAX mode_t
    off_t pid_t sockaddr socklen_t time_t timespec timeval tm wchar_t
    """.split()  # noqa: SIM905
)

#: What stands before the first underscore in the other functions that they declare.
STANDARD_PREFIXES = frozenset(
    """
    aio aligned at atomic call clock cnd copy epoll explicit get if inet inotify mach malloc
    memfd mq mtx name open posix process pthread quick rand sched sem set shm static sync thrd
    timer timespec tss va
    """.split()  # noqa: SIM905
)
