//! What each program is for.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::subcommands::SUITES;
use crate::effect::Deed::{self, *};
use crate::effect::words::index;

/// How a program's arguments are to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    /// It does one thing, whatever its arguments.
    Does(Deed),
    /// Its subcommand says what it does.
    Suite,
    /// It runs the command that follows its own options, of which these take a value.
    Wraps(&'static str),
    Viewer,
    /// A viewer that can also turn data into the task's result.
    Converter,
    Grep,
    Sed,
    Awk,
    Lister,
    Find,
    Condition,
    Echo,
    Tee,
    Touch,
    Copy,
    Remove,
    Mkdir,
    Cd,
    Export,
    Dd,
    Archiver,
    Comparer,
    Patcher,
    Git,
    Fetcher,
    /// It shows processes or ports, or knocks on one.
    Monitor,
    Remote,
    Multiplexer,
    Shell,
    Python,
    Interpreter,
    Database,
    Compiler,
    Tester,
    Linter,
    Formatter,
    /// It rewrites the files that it is given.
    Rewriter,
    Editor,
    Debugger,
    /// One of SWE-agent's commands.
    AgentCommand,
}

const PROGRAMS: &[(Program, &str)] = &[
    (
        Program::Viewer,
        "cat head tail less more nl tac bat batcat zcat bzcat xzcat zless xxd od hexdump hd \
         strings file wc stat readelf objdump nm ldd size otool c++filt exiftool identify ffprobe \
         mediainfo pdfinfo soxi binwalk column fold rev uniq cut expand fmt pr javap zipinfo \
         h5dump isoinfo ncdump checksec filemap blkid dumpe2fs tshark tcpdump capinfos \
         pdffonts dis pickletools hexyl xzless bzless uchardet gcov",
    ),
    (
        Program::Converter,
        "sort tr paste join comm shuf split iconv base64 base32 jq yq xmllint xmlstarlet csvlook \
         csvcut csvstat pdftotext tesseract pandoc",
    ),
    (Program::Grep, "grep egrep fgrep zgrep rg ag ack ast-grep"),
    (Program::Sed, "sed gsed"),
    (Program::Awk, "awk gawk mawk nawk"),
    (Program::Lister, "ls ll la dir tree du exa eza readlink realpath getfacl lsattr"),
    (Program::Find, "find fd fdfind locate"),
    (Program::Condition, "test ["),
    (Program::Echo, "echo printf"),
    (Program::Tee, "tee sponge"),
    (Program::Touch, "touch"),
    (Program::Copy, "cp mv rsync install ln"),
    (Program::Remove, "rm rmdir unlink shred"),
    (Program::Mkdir, "mkdir"),
    (Program::Cd, "cd pushd popd pwd"),
    (Program::Export, "export declare local readonly typeset"),
    (Program::Dd, "dd"),
    (
        Program::Archiver,
        "tar unzip zip gzip gunzip bzip2 bunzip2 xz unxz zstd uncompress 7z 7za 7zr unrar cpio \
         bsdtar jar",
    ),
    (
        Program::Comparer,
        "diff cmp colordiff sdiff md5sum sha1sum sha256sum sha512sum shasum cksum b2sum",
    ),
    (Program::Patcher, "patch apply_patch applypatch apply-patch"),
    (Program::Git, "git"),
    (Program::Fetcher, "curl wget http lynx w3m grpcurl"),
    (
        Program::Monitor,
        "ps pgrep pidof top htop jobs ss netstat lsof fuser nc ncat netcat telnet nmap \
         journalctl pg_isready",
    ),
    (Program::Remote, "ssh su runuser"),
    (Program::Multiplexer, "tmux screen"),
    (Program::Shell, "bash sh zsh dash ash ksh source . eval"),
    (Program::Python, "python py pypy ipython"),
    (
        Program::Interpreter,
        "node nodejs ts-node tsx ruby irb perl php lua luajit R Rscript julia octave java ocaml \
         ghci runghc guile racket sbcl tclsh expect groovy elixir",
    ),
    (Program::Database, "sqlite psql mysql mariadb duckdb redis-cli mongosh mongo"),
    (
        Program::Compiler,
        "gcc g++ cc c++ clang clang++ tcc rustc javac kotlinc scalac ghc gfortran nasm as ld ar \
         nvcc ocamlopt ocamlc cobc coqc tsc cython cythonize protoc flex bison swiftc emcc",
    ),
    (
        Program::Tester,
        "pytest py.test unittest nose nosetests nose2 trial doctest tox nox jest mocha vitest ava \
         jasmine karma tap playwright cypress rspec phpunit pest ctest bats prove gotestsum ginkgo",
    ),
    (
        Program::Linter,
        "py_compile compileall flake8 pylint pyflakes pycodestyle pydocstyle mypy pyright eslint \
         tslint stylelint golangci-lint staticcheck golint shellcheck rubocop phpstan cppcheck \
         clang-tidy yamllint pre-commit checkstyle",
    ),
    (
        Program::Formatter,
        "black isort ruff autopep8 yapf prettier biome gofmt goimports rustfmt clang-format",
    ),
    (Program::Rewriter, "dos2unix unix2dos 2to3 pyupgrade autoflake"),
    (Program::Editor, "vi vim nvim view nano emacs ed ex"),
    (Program::Debugger, "gdb lldb pdb ipdb r2 radare2"),
    (
        Program::AgentCommand,
        "str_replace_editor file_editor open goto scroll_up scroll_down search_dir search_file \
         find_file create edit insert set_cursors submit",
    ),
    (Program::Wraps("-u -g"), "sudo doas"),
    (Program::Wraps("-u -C"), "env"),
    (Program::Wraps("-k -s --signal --kill-after"), "timeout"),
    (Program::Wraps("-n -c -o -e -f -s"), "nice ionice stdbuf strace ltrace time watch xvfb-run"),
    (Program::Wraps("-n -I -P -d -L -a -j"), "xargs parallel"),
    (Program::Wraps("-p --package --from --with"), "npx bunx pnpx uvx"),
    (Program::Wraps("-p"), "sshpass"),
    (Program::Wraps("-n -np"), "mpirun mpiexec"),
    (
        Program::Wraps(""),
        "nohup setsid exec command builtin unbuffer valgrind taskset cross-env nyc c8 busybox",
    ),
    (
        Program::Does(Probe),
        "which whereis type whatis uname whoami id hostname nproc lscpu lsblk lsb_release free df \
         printenv arch getent dpkg-query apt-cache apt-file ldconfig pkg-config nvidia-smi ip \
         ifconfig ping nslookup dig host groups getconf compgen lsmod locale uptime site sysconfig \
         platform dmesg mailq ssh-keyscan findmnt lspci who last vmstat llvm-config python-config",
    ),
    (Program::Does(Manual), "man info pydoc help perldoc"),
    (
        Program::Does(Install),
        "configure autogen.sh bootstrap.sh autoreconf autoconf automake libtoolize venv \
         virtualenv ensurepip easy_install dpkg-reconfigure debconf-set-selections \
         add-apt-repository apt-key update-alternatives update-ca-certificates locale-gen useradd \
         adduser groupadd usermod chpasswd passwd ssh-keygen yt-dlp youtube-dl gdown \
         huggingface-cli hf aria2c scp postmap newaliases a2enmod a2ensite initdb createdb \
         debootstrap certbot make-ssl-cert createuser userdel gpasswd htpasswd rc-update modprobe \
         dpkg-divert postalias a2dissite ssh-copy-id ssh-add dhclient udhcpc losetup mk-build-deps \
         debuild dpkg-buildpackage dpkg-source corepack",
    ),
    (
        Program::Does(Build),
        "build pyinstaller webpack rollup esbuild coq_makefile grpc_tools.protoc",
    ),
    (
        Program::Does(Serve),
        "sshd httpd apache2 mysqld mysqld_safe mongod postgres redis-server memcached dockerd cron \
         supervisord http.server Xvfb x11vnc websockify \
         vncserver jupyter jupyter-notebook jupyter-lab caddy haproxy dnsmasq dovecot rsyslogd",
    ),
    (
        Program::Does(Run),
        "john hashcat gpg uvicorn gunicorn flask ffmpeg convert magick bc pdflatex xelatex latexmk \
         pdftoppm sox torchrun cProfile timeit dc",
    ),
    (Program::Does(Wait), "sleep wait fg bg"),
    (
        Program::Does(Chore),
        "chmod chown chgrp kill pkill killall true false : set unset shopt alias unalias \
         exit logout return break continue shift read trap clear reset stty date history hash \
         umask ulimit sync disown basename dirname seq yes expr let mktemp mkfifo truncate \
         deactivate quit setfacl chattr umount tput cal rename",
    ),
];

pub fn program(name: &str) -> Option<Program> {
    static INDEX: LazyLock<FxHashMap<&str, Program>> = LazyLock::new(|| {
        let suites = SUITES.iter().map(|&(names, _)| (Program::Suite, names));
        index(&PROGRAMS.iter().copied().chain(suites).collect::<Vec<_>>())
    });
    INDEX.get(name).copied()
}

/// The name under which the tables know a program: `python3.11` is `python`, and
/// `mips-linux-gnu-gcc-12` is `gcc`.
pub fn canonical(name: &str) -> &str {
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c));
    let is_cross_tool =
        name.contains("-linux-") || name.contains("-elf-") || name.contains("-eabi-");
    let tool = unversioned.rsplit('-').next().filter(|_| is_cross_tool).unwrap_or(unversioned);
    [name, tool].into_iter().find(|name| program(name).is_some()).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_program_is_listed_twice() {
        let lists = PROGRAMS.iter().map(|row| row.1).chain(SUITES.iter().map(|row| row.0));
        let mut seen = rustc_hash::FxHashSet::default();
        for name in lists.flat_map(|list| list.split(' ')) {
            assert!(!name.is_empty() && seen.insert(name), "{name:?}");
        }
    }
}
