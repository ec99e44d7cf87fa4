//! The `terminal` scheme.

use super::assert_commands;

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
            "C echo 'serve()' > server.py",
            "X nohup python server.py > log 2>&1 &",
        ],
    );
}
