import { wordSet } from "../../base/words.ts";
import type { Library } from "../traits.ts";

export const STANDARD_MODULES = wordSet(`
  abc argparse array ast asynchat asyncio asyncore atexit base64 bdb binascii bisect builtins bz2 cProfile calendar
  cgi cmath cmd code codecs codeop collections colorsys compileall concurrent configparser contextlib contextvars copy
  copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings
  ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass
  gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imghdr imp importlib inspect io ipaddress
  itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes mmap modulefinder msvcrt
  multiprocessing netrc ntpath nturl2path numbers opcode operator optparse os pathlib pdb pickle pickletools pkgutil
  platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri
  random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site
  smtpd smtplib socket socketserver sqlite3 ssl stat statistics string stringprep struct subprocess symtable sys
  sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize
  tomllib trace traceback tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings wave
  weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo __future__
  typing_extensions
`);

export const BUILTINS = wordSet(`
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception ExceptionGroup
  FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning
  IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError
  ModuleNotFoundError NameError NotADirectoryError NotImplemented NotImplementedError OSError OverflowError
  PendingDeprecationWarning PermissionError ProcessLookupError RecursionError ReferenceError ResourceWarning
  RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit
  TabError TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError
  UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning ZeroDivisionError abs aiter all anext any ascii
  bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict dir divmod enumerate eval
  exec exit filter float format frozenset getattr globals hasattr hash help hex id input int isinstance issubclass
  iter len list locals map max memoryview min next object oct open ord pow print property quit range repr reversed
  round set setattr slice sorted staticmethod str sum super tuple type vars zip __import__
`);

const SEQUENCES =
  "list List Array Sequence MutableSequence deque Deque set Set frozenset FrozenSet AbstractSet MutableSet WeakSet";
const ITERABLES =
  "Iterable Iterator Collection Generator Reversible AsyncIterable AsyncIterator AsyncGenerator KeysView ValuesView";
const MAPPINGS =
  "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap WeakKeyDictionary WeakValueDictionary MappingProxyType";

export const LIBRARY: Library = {
  [SEQUENCES]: { "@element @index pop popleft": "0", "copy union difference intersection": "self" },
  [ITERABLES]: { "@element @enter __next__": "0" },
  [MAPPINGS]: {
    "@element": "0",
    "@index get pop setdefault": "1",
    keys: "list<0>",
    values: "list<1>",
    items: "list<[0,1]>",
    popitem: "[0,1]",
    copy: "self",
  },
  ItemsView: { "@element": "[0,1]" },
  "ContextManager AbstractContextManager AsyncContextManager AbstractAsyncContextManager": { "@enter": "0" },
  "ExitStack AsyncExitStack": { "@enter": "self", "enter_context enter_async_context": "A" },
  "Awaitable Future Task": { "@await result": "0" },
  Coroutine: { "@await": "2" },
  "ContextVar Queue LifoQueue SimpleQueue": { "get get_nowait": "0" },
  "ref ReferenceType": { "()": "0" },
  str: {
    "@element @index format join strip lstrip rstrip lower upper replace title removeprefix removesuffix": "str",
    "split rsplit splitlines": "list<str>",
    "partition rpartition": "[str,str,str]",
    encode: "bytes",
  },
  bytes: { decode: "str" },
  "": {
    "typing.cast typing_extensions.cast": "T",
    "copy.copy copy.deepcopy dataclasses.replace functools.partial functools.update_wrapper weakref.proxy": "A",
    "list set frozenset tuple iter reversed sorted collections.deque itertools.chain": "(E) list<E>",
    "next min max random.choice": "(E) E",
    filter: "(F) list<F>",
    map: "(F) list<R>",
    enumerate: "list<[int,E]>",
    zip: "list<[E,F]>",
    "str repr os.path.join os.fspath": "str",
    dict: "dict",
    open: "IO",
    "weakref.ref": "ref<A>",
    "contextlib.closing": "ContextManager<A>",
    "collections.defaultdict": "dict<?,R>",
    "asyncio.create_task": "Task<A>",
  },
};
