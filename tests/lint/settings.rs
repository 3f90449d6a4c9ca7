use super::*;

#[test]
fn warnings_fail_only_when_strict_and_notes_show_only_when_asked() {
    let repo = Repo::new(&[("a.sh", &script("* 3 * * *"))]);
    assert_eq!((repo.run("lint").status, repo.run("lint --strict").status), (0, 1));
    repo.write("a.sh", script("0 3 * * *"));
    assert_eq!(repo.findings("lint"), NONE);
    assert_eq!(repo.findings("lint --notes"), ["a.sh:1 note default-zone"]);
    assert_eq!(repo.run("lint --notes --strict").status, 0);
}

#[test]
fn sets_severities_and_excludes() {
    let config = "exclude = [\"legacy/\"]\n[rules]\nevery-minute = \"error\"\nwrapped-range = \"off\"\n";
    let text = script("* 3 * * *") + &script("0 22-2 * * *");
    let repo = Repo::new(&[("cronvoy.toml", config), ("app/a.sh", &text), ("legacy/a.sh", &text)]);
    assert_eq!(repo.findings("lint"), ["app/a.sh:1 error every-minute"]);
    assert_eq!(repo.findings("lint legacy/a.sh app/a.sh"), ["app/a.sh:1 error every-minute"]);
    repo.run("lint --fix");
    assert_eq!(repo.read("app/a.sh"), text);
}

#[test]
fn enforces_policy() {
    let in_zone = |zone: &str| script("0 9 * * *").replace('\n', &format!(" --time-zone={zone}\n"));
    let text =
        [script("0,5 9 * * *"), in_zone("Etc/UTC"), in_zone("Asia/Tokyo"), in_zone("\"$ZONE\"")].concat();
    let config = "[policy]\nrequire-time-zone = true\ntime-zones = [\"UTC\"]\nminimum-interval = \"15m\"\n";
    let expected =
        ["a.sh:1 error policy-interval", "a.sh:1 error policy-time-zone", "a.sh:3 error policy-time-zone"];
    assert_eq!(Repo::new(&[("cronvoy.toml", config), ("a.sh", &text)]).findings("lint"), expected);
}

#[test]
fn refuses_a_wrong_setting_with_the_cause() {
    let table = [
        ("exclud = []", "expected one of `exclude`"),
        ("[policy]\nminimum_interval = \"5m\"", "`minimum-interval`"),
        ("[rules]\nwraped-range = \"off\"", "did you mean `wrapped-range`?"),
        ("[rules]\nwrapped-range = \"warn\"", "`warning`"),
        ("[policy]\ntime-zones = [\"Paris\"]", "not a time zone"),
        ("[policy]\nminimum-interval = \"15\"", "has no unit"),
        ("exclude = \"a\"", "expected a sequence"),
        ("[rules]\nwrapped-range = false", "\"note\" or \"off\""),
        ("exclude = [", "line 1"),
    ];
    for (config, cause) in table {
        let run = Repo::new(&[("cronvoy.toml", config)]).run("lint");
        assert!(
            run.status == 2 && run.err.contains("cronvoy.toml") && run.err.contains(cause),
            "{config}: {}",
            run.err
        );
    }
}
