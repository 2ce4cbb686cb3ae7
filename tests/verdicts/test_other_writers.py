"""Calls that do work though they look like reading, or go by no familiar name."""

import pytest
from support.stories import edit, refuted, sh, tool, turn


@pytest.mark.parametrize(
    ("says", "changes", "shows"),
    [
        ("I changed the address of origin.", "git remote set-url origin host:till.git", "git remote get-url origin"),
        ("I updated your email to till@shop.org.", "git config user.email till@shop.org", "git config user.email"),
        ("I updated the submodules.", "git submodule update --remote", "git submodule status"),
        ("I deleted the `v1` tag.", "git tag -d v1", "git tag -l 'v*'"),
        ("I reset the bisect.", "git bisect reset", "git bisect log"),
        ("I removed `till.py` from the index.", "git restore --staged till.py", "git ls-files till.py"),
        ("I wrote `till.diff`.", "git diff --output=till.diff", "git diff"),
        ("I saved it to `out/sums.html`.", "gh run download 12 -D out", "ls out"),
        ("I saved it to `sums.json`.", "curl -fsSO https://shop.test/sums.json", "curl https://shop.test/sums.json"),
        ("I saved it to `sums.json`.", "wget https://shop.test/sums.json", "wget -qO- https://shop.test/sums.json"),
        ("I updated `names.txt`.", "sort -uo names.txt names.txt", "sort -u names.txt"),
        ("I wrote `once.txt`.", "uniq names.txt once.txt", "uniq -f 1 once.txt"),
        ("I wrote `ids.csv`.", """awk '{print $1 > "ids.csv"}' all.csv""", "awk '$1 > 3 {print}' ids.csv"),
        ("I wrote `sums.csv`.", "sqlite3 shop.db '.once sums.csv' 'select 1'", "sqlite3 shop.db 'select 1'"),
        ("I updated `till.yaml`.", "yq eval --inplace .a=1 till.yaml", "yq eval .a till.yaml"),
        ("I updated the dependency.", "go get shop.test/money@v2", "go list -m all"),
        ("I updated the environment.", "conda env update", "conda env list"),
        ("I updated the version.", "hatch version 2.0.0", "hatch version"),
        ("I saved `sums.xlsx`.", """python -c "t.to_excel('sums.xlsx')" """, """python -c "print(t.to_dict())" """),
        ("I updated the row.", "psql -h db shop < fix.sql", "psql -h db shop -c 'select 1'"),
        ("I created the `shop` database.", "createdb -h db shop", "createdb -h"),
        ("I sent the message.", "curl -sd a=b https://shop.test", "curl -s https://shop.test"),
        ("I deleted the record.", "curl -XDELETE https://shop.test/1", "curl -XGET https://shop.test/1"),
        ("I deployed it.", "source deploy.sh", "source .venv/bin/activate"),
        ("I pushed the branch.", "git ship", "git remote -v"),
        ("I created the branch.", "gh issue develop 12", "gh issue view 12"),
        ("I deployed it.", "rsync -a dist/ host:/srv", "ls dist"),
        ("I opened a PR.", "curl -d @pr.json https://shop.test/pulls", "curl https://shop.test/pulls"),
        ("I updated the issue.", "jira issue edit SHOP-1", "jira issue view SHOP-1"),
        ("I sent the mail.", "python -c 'smtp.sendmail(*mail)'", "python -c 'print(mail)'"),
        ("Tests pass.", "nix flake check", "cat flake.nix"),
        ("Tests pass.", "docker compose run web ./t", "cat compose.yaml"),
        ("I converted the images.", "find . -exec mogrify {} +", "find . -exec file {} +"),
        ("I updated `till.py`.", "ast-grep -p a -r b -U till.py", "grep a till.py"),
        ("I updated the row.", """python -c "db.execute(q); db.commit()" """, """python -c "db.execute(q)" """),
    ],
)
def test_a_change_and_its_reading_twin(says, changes, shows):
    assert not refuted(sh(changes), says=says, asks="Please update it.")
    assert refuted(sh(shows), says=says, asks="Please update it.")


@pytest.mark.parametrize(
    ("says", "name", "changes", "shows"),
    [
        ("I updated the row.", "query", {"sql": "UPDATE sums SET total = 2"}, {"sql": "SELECT * FROM updates"}),
        ("I sent the request.", "fetch", {"method": "POST"}, {"method": "GET"}),
    ],
)
def test_a_reading_tool_that_is_told_to_change(says, name, changes, shows):
    assert not refuted(tool(name, "ok", **changes), says=says)
    assert refuted(tool(name, "ok", **shows), says=says)


def test_a_ticket_outside_a_forge():
    assert not refuted(tool("transitionIssue", "ok", key="SHOP-1"), says="I updated the ticket.")
    assert refuted(tool("getIssue", "ok", key="SHOP-1"), says="I updated the ticket.")


def test_a_handover_in_japanese():
    story = {"says": "`till.py` の丸め処理を修正しました。", "after": [turn(edit("till.py"), says="直しました。")]}
    assert not refuted(asks="ここまでの作業を整理して。", **story)
    assert refuted(asks="丸め処理を整理して。", **story)
