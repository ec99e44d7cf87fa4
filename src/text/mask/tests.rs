use super::*;

/// Made up here, so that no scanner takes this file for a leak.
fn random(length: usize) -> String {
    "a1B2c3D4e5F6g7H8".chars().cycle().take(length).collect()
}

#[test]
fn hides_keys_by_their_prefix() {
    for prefix in ["sk-", "sk-ant-api03-", "ghp_", "github_pat_", "hf_", "xoxb-1-", "AIza"] {
        let text = format!("is {prefix}{}, and\\n{prefix}{}", random(36), random(36));
        assert_eq!(mask(&text), "is [masked], and\\n[masked]");
    }
    assert_eq!(mask(&format!("AKIA{}", random(16).to_uppercase())), "[masked]");
    assert_eq!(mask(&format!("eyJ{0}.eyJ{0}.{0}", random(20))), "[masked]");
}

#[test]
fn hides_values_by_their_place() {
    for (place, secret) in [
        ("export AWS_SECRET_ACCESS_KEY=§ && ls", format!("{}/+x", random(37))),
        ("aws_secret_access_key = §\n", random(40)),
        ("OPENAI_API_KEY=§", format!("sk-{}", random(40))),
        ("WANDB_KEY='§'", random(40)),
        ("{\"api_key\": \"§\"}", random(32)),
        ("{\\\"token\\\": \\\"§\\\"}", random(32)),
        ("os.environ['HF_TOKEN'] = '§'", random(32)),
        ("curl -H 'x-api-key: §' host", random(32)),
        ("curl -H \"Authorization: Bearer §\"", "onlylettersinhere".into()),
        ("Authorization: token §", random(40)),
        ("https://host/a?access_token=§&page=2", random(24)),
        ("https://host/a?key=§", random(24)),
        ("cli login --token §", random(24)),
        ("DB_PASSWORD=§\nHOME=/root", "correcthorse".into()),
        ("mysql --password=§ db", "opensesame".into()),
        ("  password: §\n", "hunter2!".into()),
        ("SECRET_KEY = '§'", "django-insecure-x(3$k)@9z".into()),
        ("postgres://admin:§@db:5432/app", "p@ssw0rd".into()),
        ("curl -u admin:§ host", "s3cretive".into()),
        ("runs redis:/:§@host", "s3cretive".into()),
        ("git clone https://§@host/repo", random(40)),
        ("mysql -h db -u root -p§ shop", "opensesame".into()),
        ("sshpass -p '§' ssh host", "opensesame".into()),
        ("docker login -u jo -p § host", "opensesame".into()),
        ("machine host\n  login jo\n  password §\n", "opensesame".into()),
        ("<password>§</password>", "opensesame".into()),
        ("Cookie: sessionid=§; theme=dark", random(32)),
        ("{\"auth\": \"§\"}", random(40)),
        ("client-key-data: §", random(80)),
        ("SECRET_KEY_BASE=§ rails s", random(64)),
        ("API_KEY_2=§", random(32)),
        ("AWS_SESSION_TOKEN=§\n", random(1500)),
        ("\x1b[1;32m§\x1b[0m", format!("sk-{}", random(40))),
        ("\x1b[01;31m\x1b[K§\x1b[m", format!("sk-{}", random(40))),
    ] {
        assert_eq!(mask(&place.replace('§', &secret)), place.replace('§', "[masked]"));
    }
}

#[test]
fn hides_a_private_key_whole_or_cut_off() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    let body = format!("\n{0}\n{0}\n", random(64));
    assert_eq!(mask(&format!("{begin}{body}Zz==\n{end}")), format!("{begin}[masked]{end}"));
    assert_eq!(mask(&format!("{begin}{body}$ ls")), format!("{begin}[masked]\n$ ls"));
}

#[test]
fn leaves_ordinary_code_alone() {
    for code in [
        "token = tokens[0]; key = cache_key_for_user_2fa(user)",
        "password = self.cleaned_data.get('password1')",
        "User.objects.create_user('jo', password='secret')",
        "login(username=name, password=new_password1)",
        "if password == password2: raise Mismatch",
        "API_KEY=$OPENAI_API_KEY TOKEN=${TOKEN} PASSWORD=<your password>",
        "SECRET_KEY=os.environ['SECRET_KEY']",
        "PRIVATE_KEY=/etc/ssl/private/server.key PWD=/testbed max_tokens=4096",
        "<div class=\"sk-toggleable__label-arrow sk-container-id-1\">",
        "hf_hub_download_with_retries(task-0123456789abcdef0123)",
        "{\"key\": \"0123456789abcdef0123456789abcdef\"}",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "http://localhost:8000/@me postgres://user:${PASSWORD}@db",
        "mysql -u root -p shop; find /var/lib/mysql -name x -print; mkdir -p build",
        "KEY_FILE=/etc/ssl/private/server2/example.key session = requests.Session()",
        "docker run -u 1000:1000 image; Basic authentication is on",
        "if line == '-----BEGIN PRIVATE KEY-----': start = True",
    ] {
        assert!(matches!(mask(code), Cow::Borrowed(_)), "{}", mask(code));
    }
}

#[test]
fn a_key_is_hidden_among_any_other_cues() {
    let pieces =
        ["token", "=", ":", "\"", " ", "é", "://", "@", "Bearer ", "\\", "-----", "_pwd", "x9"];
    let (mut dice, key) = (fastrand::Rng::with_seed(4), random(36));
    for _ in 0..2000 {
        let mut noise = || (0..8).map(|_| dice.choice(pieces).unwrap()).collect::<String>();
        let text = format!("{} ghp_{key} {}", noise(), noise());
        assert!(!mask(&text).contains(&key), "{text}");
    }
}
