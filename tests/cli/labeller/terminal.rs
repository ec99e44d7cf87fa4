//! The `terminal` scheme.

use super::{assert_commands, rows, symbols};
use crate::support::shell_log;

#[test]
fn each_symbol_has_its_commands() {
    assert_commands(
        "terminal",
        &[
            "N cd /app && pwd",
            "S ls -la && which gcc && gcc --version",
            "I echo == && xxd data.bin | head",
            "I sqlite3 shop.db 'select * from orders'",
            "I ./solver --help",
            "I git show HEAD~2",
            "G git log --oneline | grep fix",
            "E sudo apt-get install -y jq 2>&1 | tail -3",
            "E wget -q https://example.org/a.tgz && tar xzf a.tgz",
            "C printf 'int main(){}' | tee a.c",
            "M echo '// end' >> a.c",
            "E x86_64-linux-gnu-gcc-12 -o a a.c",
            "X ./a > result.txt",
            "T make test",
            "T bash /tests/run_tests.sh",
            "G chmod +x a; mkdir out; sleep 1",
        ],
    );
}

#[test]
fn looking_at_its_own_work_is_verifying() {
    assert_commands(
        "terminal",
        &[
            "C cat > test_it.py <<'E'\nopen('sums.csv', 'w').write(str(sum(range(9))))\nE",
            "X python3 test_it.py",
            "V wc -l sums.csv",
            "V python3 -c \"import pandas; print(pandas.read_csv('sums.csv').shape)\"",
            "I python3 -c \"import pandas; print(pandas.read_csv('given.csv').shape)\"",
            "I head -3 given.csv > few.csv; cat few.csv",
            "M sed -i s/a/b/ given.csv",
            "V grep b given.csv",
            "S python3 -c 'import torch; print(\"there\")'",
            "X python3 -c 'import math; print(math.factorial(20))'",
        ],
    );
}

#[test]
fn a_service_is_checked_once_it_has_been_started() {
    assert_commands(
        "terminal",
        &[
            "S ss -ltnp",
            "I curl -s localhost:5000/spec",
            "E service nginx start",
            "V curl -s http://localhost:8080/",
            "V curl -k https://box:8443/",
            "V tail /var/log/nginx/access.log",
            "C echo 'serve()' > server.py",
            "X nohup python server.py > log 2>&1 &",
        ],
    );
}

#[test]
fn a_programs_options_say_what_it_does() {
    assert_commands(
        "terminal",
        &[
            "S mount | grep data; crontab -l; dpkg --print-architecture",
            "I cat /proc/cpuinfo",
            "I unzip -p a.zip notes.txt",
            "I openssl x509 -in given.crt -noout -text",
            "I postconf -n",
            "E postconf -e relay=none",
            "E 7z x a.7z | tail -3",
            "X echo aGk= | base64 -d",
            "C echo aGk= | base64 -d > hi.txt",
            "C echo \"$total\" > total.txt",
            "C : > empty.txt",
            "M yq -i .a=1 a.yaml",
            "M dos2unix run.sh",
            "T tmux send-keys -t work pytest Enter",
            "S du -h data/* | sort -h",
            "G dd if=/dev/zero of=blank.bin count=8",
            "S imager -in disk.img -ls /boot",
            "X learner test model.bin held-out.txt",
            "T frobnicate test",
        ],
    );
}

#[test]
fn adding_up_in_the_shell_is_computing() {
    assert_commands(
        "terminal",
        &[
            "X for f in *.log; do n=$(grep -c ERROR $f); sum=$((sum + n)); done; echo $sum",
            "X grep -c ERROR *.log | awk -F: '{sum += $2} END {print sum}'",
            "S while ! pgrep builder; do tries=$((tries + 1)); done",
        ],
    );
}

#[test]
fn what_a_program_made_is_the_agents_work() {
    assert_commands(
        "terminal",
        &[
            "X openssl req -x509 -keyout a.key -out a.crt",
            "V openssl x509 -in a.crt -noout -text",
            "X tar czf pack.tgz notes",
            "V tar tzf pack.tgz",
            "X ffmpeg -i film.mp4 still.png",
            "V file still.png",
            "I file film.mp4",
            "C echo 'write.csv(sums, \"sums.csv\")' > sums.R",
            "X Rscript sums.R",
            "V gzip -c sums.csv | wc -c",
            "E make",
            "X ./solver 3",
            "V ls -l solver",
            "V readelf -h out/helper",
        ],
    );
}

#[test]
fn a_file_that_the_task_asks_for_is_the_agents_work() {
    let mut log = shell_log(&["./measure", "cat mean.txt", "cat given.txt", "./measure"]);
    log["steps"][0]["message"] = "Save the mean to mean.txt. The values are in given.txt.".into();
    assert_eq!(symbols(log, "terminal"), "XVIX");
}

#[test]
fn only_a_whole_listing_shows_that_a_file_was_not_there() {
    for (listing, expected) in [("total 4\nmeasure", "SXVX"), ("root@box:/app# ls -l", "SXIX")] {
        let mut log = shell_log(&["ls -l", "./measure", "cat table.txt", "./measure"]);
        log["steps"][1]["observation"]["results"][0]["content"] = listing.into();
        assert_eq!(symbols(log, "terminal"), expected);
    }
}

#[test]
fn a_garbled_call_is_labelled_by_what_it_tried_and_is_unsure() {
    let marked = "> <parameter name=\"command\">ls /etc";
    let calls = [": pytest -q", ":python3 a.py", "}pip install x", "-size +5M", "zork a", marked];
    let log = shell_log(&calls);
    let rows = rows(log, &["--taxonomy", "terminal"]);
    assert_eq!(rows.iter().map(|row| &*row["label"]).collect::<String>(), "TXEGXS");
    assert!(rows.iter().all(|row| row["confidence"].parse::<f64>().unwrap() < 0.7));
}

#[test]
fn decoding_is_work_and_what_was_made_or_started_is_checked() {
    assert_commands(
        "terminal",
        &[
            "I base64 given.bin",
            "X base64 -d given.txt",
            "X xxd -r -p given.hex",
            "X pdflatex paper.tex",
            "V ls -l paper.pdf",
            "G mkdir final && cp paper.pdf final/",
            "V ls final",
            "E redis-server --daemonize yes",
            "V redis-cli ping",
        ],
    );
}
