//! What Python's modules and functions say about a script's purpose.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::effect::words::{among, index};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    /// It only picks, converts or shows a value.
    Shows,
    /// It applies a regular expression.
    Matches,
    /// It runs text as code.
    Evaluates,
    /// It asks an object about itself.
    Introspects,
    /// It asks about the interpreter or the installed packages.
    Probes,
    /// It reads the file that is its first argument.
    Loads,
    /// It writes the file that is its first argument.
    Saves,
    Lists,
    Fetches,
    /// It starts a process.
    Spawns,
}

const CALLS: &[(Call, &str)] = &[
    (
        Call::Shows,
        "print pprint len str repr list dict set tuple type int float bool bytes hex chr ord \
         format range enumerate sorted reversed zip isinstance any all min max next iter exit \
         SystemExit strip rstrip lstrip split rsplit splitlines join lower upper startswith \
         endswith find rfind index count replace decode encode keys values items get append extend \
         add update head tail describe info to_string tolist to_dict unique nunique value_counts \
         isnull isna dumps loads json close seek tell exists isfile isdir is_file is_dir getsize \
         stat basename dirname abspath relpath resolve compile group \
         groups start end escape cursor fetchall fetchone print_exc filterwarnings insert \
         raise_for_status Request create_default_context set_option getpixel convert array \
         extract_text get_text BytesIO StringIO DictReader reader flush write import_module \
         __import__ invalidate_caches ljust rjust getattr hasattr callable iterrows itertuples \
         iter_rows cell namelist expanduser isdigit",
    ),
    (
        Call::Introspects,
        "dir help vars getsource getsourcefile getsourcelines getfile getmembers signature getdoc \
         getmro iter_modules walk_packages",
    ),
    (Call::Matches, "search match fullmatch findall finditer"),
    (Call::Evaluates, "exec eval exec_module run_path"),
    (
        Call::Probes,
        "find_spec version get_distribution python_version is_available which get_include \
         get_config_var gethostbyname getaddrinfo",
    ),
    (
        Call::Loads,
        "load loadtxt genfromtxt fromfile imread read_csv read_parquet read_json read_excel \
         read_table read_pickle load_workbook connect parse safe_load PdfReader ZipFile \
         VideoCapture ParquetFile ExcelFile",
    ),
    (
        Call::Saves,
        "save savez savetxt savefig imwrite to_csv to_parquet to_json to_excel to_pickle tofile",
    ),
    (Call::Lists, "listdir walk glob rglob iglob iterdir scandir"),
    (Call::Fetches, "urlopen"),
    (Call::Spawns, "system popen Popen check_output check_call getoutput exec_bash_cmd"),
];

/// A script with none of these in its text writes no file and starts no process.
pub const SIGNS_OF_EFFECT: &[&str] = &[
    "write",
    "dump(",
    ".save",
    ".to_",
    "subprocess",
    "os.system",
    "shutil.",
    "inplace",
    "file=",
    "exec_bash_cmd",
    "save_code",
    "edit_file",
    "append_file",
    "insert_content",
    "pytest",
];

pub fn call(name: &str) -> Option<Call> {
    static INDEX: LazyLock<FxHashMap<&str, Call>> = LazyLock::new(|| index(CALLS));
    INDEX.get(name).copied()
}

/// Whether the module is one of those with which scripts handle text and files.
pub fn is_plumbing(module: &str) -> bool {
    const MODULES: &str = "os sys re io json pathlib glob fnmatch ast textwrap itertools \
        collections inspect difflib shutil subprocess linecache tokenize typing csv pprint \
        importlib pkgutil traceback platform struct string __future__ codecs fileinput";
    among(module, MODULES)
}

/// Whether the module is a tool of the environment, so that importing it only asks if it is there.
pub fn is_tooling(module: &str) -> bool {
    among(module, "pytest pip setuptools tox nose mock coverage numpy scipy docutils")
}
