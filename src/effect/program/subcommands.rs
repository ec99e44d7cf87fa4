//! The programs whose subcommand or option says what they do.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::effect::Deed::{self, *};
use crate::effect::words::index;

/// Each suite of commands, with what its subcommands do. `*` stands for any other, and for none.
pub const SUITES: &[(&str, &[(Deed, &str)])] = &[
    (
        "pip pipx uv poetry pipenv pdm hatch conda mamba micromamba pyenv nvm rustup opam apt \
         apt-get aptitude apk yum dnf brew snap gem bundle composer cpan cpanm luarocks tlmgr",
        &[
            (Install, "*"),
            (Probe, "list ls show freeze search info policy index tree which versions check"),
            (Chore, "activate deactivate"),
            (Test, "test"),
        ],
    ),
    (
        "dpkg dpkg-deb rpm",
        &[
            (Install, "*"),
            (
                Probe,
                "-l -L -s -S -c -I -q -qa --list --get-selections --print-architecture --audit",
            ),
        ],
    ),
    ("crontab fdisk parted", &[(Install, "*"), (Probe, "-l print")]),
    ("mount", &[(Probe, "*"), (Install, "-o -t --bind")]),
    ("postconf sysctl", &[(Read, "*"), (Install, "-e -w")]),
    ("ocamlfind", &[(Build, "*"), (Probe, "list query printconf")]),
    (
        "npm yarn pnpm bun deno grunt gulp nx turbo lerna",
        &[
            (Run, "start dev serve"),
            (Install, "* install i ci add remove uninstall update init link rebuild"),
            (Probe, "list ls view info why outdated root config"),
            (Test, "test t tests jest mocha vitest karma unit e2e spec"),
            (Lint, "lint eslint check typecheck type-check types tsc check-types format"),
            (Build, "build compile bundle"),
        ],
    ),
    (
        "cargo dotnet swift zig mix stack cabal dune lake dart flutter",
        &[
            (Install, "*"),
            (Run, "run exec bench"),
            (Test, "test t nextest runtest"),
            (Lint, "check clippy vet fmt analyze"),
            (Build, "build b compile generate"),
            (Probe, "env list tree metadata"),
            (Manual, "doc"),
        ],
    ),
    (
        "go",
        &[
            (Install, "*"),
            (Run, "run"),
            (Test, "test"),
            (Lint, "vet fmt"),
            (Build, "build compile generate"),
            (Probe, "env list"),
            (Introspect, "doc"),
        ],
    ),
    (
        "make gmake ninja cmake meson just rake mvn mvnw gradle gradlew ant sbt bazel defects4j \
         setup.py",
        &[
            (Build, "*"),
            (Test, "test tests check verify unittest unittests pytest testOnly"),
            (Lint, "lint vet checkstyle spotless typecheck"),
            (Run, "run exec"),
            (Install, "install develop"),
        ],
    ),
    ("manage.py django django-admin rails artisan", &[(Run, "*"), (Test, "test"), (Lint, "check")]),
    ("coverage", &[(Run, "*"), (Review, "report")]),
    (
        "service rc-service systemctl supervisorctl nginx apachectl apache2ctl postfix pg_ctl pg_ctlcluster",
        &[(Serve, "*"), (Ping, "status is-active -t -T configtest check"), (Probe, "list-units")],
    ),
    (
        "docker podman docker-compose kubectl",
        &[(Install, "*"), (Run, "run exec"), (Serve, "up start"), (Probe, "ps images info get")],
    ),
    (
        "openssl",
        &[(Run, "*"), (Read, "-noout -text"), (Compare, "verify dgst"), (Ping, "s_client")],
    ),
];

/// What subcommands usually mean, for a program that is not in the tables.
pub const USUAL: &[(Deed, &str)] = &[
    (Test, "test"),
    (Install, "install setup init configure download create -extract --extract"),
    (Serve, "start restart reload stop"),
    (Probe, "list ls info status -ls -find -list --list"),
    (Manual, "help"),
];

pub fn of(suite: &str) -> &'static [(Deed, &'static str)] {
    static INDEX: LazyLock<FxHashMap<&str, &[(Deed, &str)]>> = LazyLock::new(|| {
        index(&SUITES.iter().map(|&(names, deeds)| (deeds, names)).collect::<Vec<_>>())
    });
    INDEX.get(suite).copied().unwrap_or_default()
}
