//! Paths as text. They name files on the agent's machine, so nothing here touches a disk.

use crate::effect::words::{among, of_name};

/// Stands in a path or a text for a value that only running the call would give.
pub const UNKNOWN: &str = "$unknown";
/// Stands for a file that a call does not name.
pub const UNNAMED: &str = "$unnamed";

/// A longer path names no real file.
const MAX_PATH: usize = 1024;

/// The absolute path, without `.`, `..` or repeated slashes.
pub fn join(cwd: &str, path: &str) -> String {
    if path.len() + cwd.len() > MAX_PATH || path.contains('\n') {
        return format!("/{UNKNOWN}");
    }
    let mut joined = String::with_capacity(cwd.len() + path.len() + 1);
    if !path.starts_with(['/', '~']) {
        joined.push_str(cwd.trim_end_matches('/'));
    }
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => joined.truncate(joined.rfind('/').unwrap_or(0)),
            _ => joined.extend(["/", part]),
        }
    }
    if joined.is_empty() {
        joined.push('/');
    }
    joined
}

pub fn name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}

pub fn extension(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn stem(path: &str) -> &str {
    name(path).split('.').next().unwrap_or("")
}

/// The folders that hold the path, nearest first, without `/`.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let slashes = (1..path.len()).rev().filter(|&at| path.as_bytes()[at] == b'/');
    slashes.map(|at| &path[..at])
}

/// The rest of a path that lies inside `folder`.
pub fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/')
}

/// Whether it names one file, with no wildcard or unknown value.
pub fn is_definite(path: &str) -> bool {
    !path.bytes().any(|byte| matches!(byte, b'$' | b'*' | b'?' | b'{'))
}

/// Whether a word of a command is likely to be a path.
pub fn is_plausible(word: &str) -> bool {
    let has_extension = extension(word).starts_with(|c: char| c.is_ascii_alphabetic());
    word.len() < 300 && (has_extension || word.contains('/')) && !word.contains(['\n', '(', ':'])
}

pub fn is_temporary(path: &str) -> bool {
    ["/tmp/", "/var/tmp/", "/dev/"].iter().any(|folder| path.starts_with(folder))
}

/// Whether a path, relative to its repository, belongs to the tests.
///
/// Python packages ship `test`, `testing` and `testutils` modules as part of their source, so the
/// first two count only at the top.
pub fn is_test(path: &str) -> bool {
    const FOLDERS: &str = "tests __tests__ __snapshots__ __mocks__ __fixtures__ testdata testsuite unittests e2e \
        testFixtures integrationTest functionalTest androidTest";
    let in_folder = path.split('/').rev().skip(1).any(|folder| {
        among(folder, FOLDERS)
            || (among(folder, "test spec testutil testutils") && extension(path) != "py")
    });
    let at_top = path.split_once('/').is_some_and(|(top, _)| among(top, "test testing t"));
    // Maven's integration tests. In other languages' projects, `it` is Italian.
    let is_maven = among(extension(path), "java kt scala groovy") && path.contains("src/it/");
    in_folder || at_top || is_maven || has_test_name(path)
}

pub fn has_test_name(path: &str) -> bool {
    let (name, stem) = (name(path), stem(path));
    let by_class = among(extension(path), "java kt scala cs php swift groovy")
        && ["Test", "Tests", "Spec"].iter().any(|suffix| stem.ends_with(suffix));
    by_class
        || among(stem, "conftest tests")
        || ["test_", "test-", "unittest_"].iter().any(|prefix| stem.starts_with(prefix))
        || ["_test", "_tests", "_spec", "_unittest"].iter().any(|suffix| stem.ends_with(suffix))
        || [".test.", ".test-d.", ".spec."].iter().any(|infix| name.contains(infix))
}

/// Whether a word of the file's name is in the list.
pub fn is_named(path: &str, list: &str) -> bool {
    of_name(stem(path)).iter().any(|word| among(word, list))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_without_leaving_the_top() {
        assert_eq!(join("/a/b", "./../c//d.py"), "/a/c/d.py");
        assert_eq!(join("/a", "../../.."), "/");
        assert_eq!(join("/", "x"), "/x");
    }

    #[test]
    fn tells_tests_from_source_that_is_about_tests() {
        let tests = ["tests/a/models.py", "testing/b.py", "pkg/x_test.go", "src/test/java/A.java"];
        let source = ["web/test/client.py", "pkg/testing/run.py", "src/latest.py", "Contest.java"];
        assert_eq!((tests.map(is_test), source.map(is_test)), ([true; 4], [false; 4]));
    }
}
