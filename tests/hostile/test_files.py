"""Full disks, unreadable and special files, links, and outputs that are inputs: nothing is lost."""

import gzip
import os
import resource
import shlex
import shutil
import subprocess

import pytest

PAGE = "<table>" + "<tr><td><a href=x>caf&eacute;</a></x>" * 300 + "</table>"
EDIT = "rewrite -s a --set k=v"
COMMANDS = ["tokens", "decode", "escape", "tree", "trace", "select a", "text", "tables", "lint"]
FORMATS = [f"tables --format {name}" for name in ("csv", "json", "xlsx")]
WRITERS = [*COMMANDS, *FORMATS, "lint --format sarif", EDIT, f"{EDIT} --stream"]
NOBODY = 65534


def files_in(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.fixture
def run(tagwise, tmp_path):
    """Runs a command line in a folder that holds site/a.html and site/b.html."""
    (tmp_path / "site").mkdir()
    for name in ("a.html", "b.html"):
        (tmp_path / "site" / name).write_text(PAGE)

    def run_in_folder(line, status=2, **keywords):
        env = {"TMPDIR": str(tmp_path)}
        return tagwise(*shlex.split(line), cwd=tmp_path, status=status, env=env, **keywords)

    return run_in_folder


# ---- A full disk ----


def little_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_keeps_the_old_output(run, tmp_path, command):
    (tmp_path / "out").write_text("precious")
    before = files_in(tmp_path)
    assert "too large" in run(f"{command} site/a.html -o out", preexec_fn=little_room).err
    assert files_in(tmp_path) == before
    assert "No space left" in run(f"{command} site/a.html -o /dev/full").err


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_full_disk_leaves_a_folder_of_tables_as_it_was(run, tmp_path, extension):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / {"csv": "1-a-1.csv", "xlsx": "1-a.xlsx"}[extension]).write_text("precious")
    before = files_in(tmp_path)
    result = run(f"tables site --header 0 --format {extension} -o out", preexec_fn=little_room)
    assert result.err.count("tagwise: site/") == 2
    assert "too large" in result.err
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("mode", ["", "--stream"])
def test_a_full_disk_keeps_files_edited_in_place(run, tmp_path, mode):
    (tmp_path / "site" / "c.html.gz").write_bytes(gzip.compress(os.urandom(2000) + b"'\"><a>" * 9))
    before = files_in(tmp_path)
    result = run(f"{EDIT} {mode} --template none --in-place site", preexec_fn=little_room)
    assert result.err.count("it is unchanged") == 3
    assert files_in(tmp_path) == before


# ---- Unreadable files ----


@pytest.fixture
def run_unprivileged(run, tagwise_path, tmp_path):
    """As `run`, but never as root, whom permissions do not stop."""
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    shutil.copy(tagwise_path, tmp_path / "tagwise")  # its own folder may be closed to that user
    tmp_path.chmod(0o755)

    def run_copy(line):
        command = ["./tagwise", *shlex.split(line)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **user)
        assert done.returncode == 2, done.stderr
        return done

    yield run_copy
    for path in (tmp_path / "site", *tmp_path.glob("site/*")):
        path.chmod(0o755)


@pytest.mark.parametrize("command", [*COMMANDS, f"{EDIT} --dry-run"])
def test_what_is_unreadable_is_named_and_the_rest_read(run, run_unprivileged, tmp_path, command):
    expected = run(f"{command} site/b.html missing").out
    (tmp_path / "site" / "a.html").chmod(0)
    (tmp_path / "site" / "closed").mkdir(0)
    done = run_unprivileged(f"{command} site")
    assert "site/a.html: Permission denied" in done.stderr
    assert "site/closed: Permission denied" in done.stderr
    assert done.stdout == expected


@pytest.mark.parametrize("command", ["text site -o site/out", f"{EDIT} --in-place site"])
def test_a_folder_that_may_not_be_written_stays(run_unprivileged, tmp_path, command):
    (tmp_path / "site" / "a.html").chmod(0o666)
    (tmp_path / "site").chmod(0o555)
    before = files_in(tmp_path)
    assert "Permission denied" in run_unprivileged(command).stderr
    assert files_in(tmp_path) == before


# ---- Links and special files ----


@pytest.mark.parametrize("command", [*COMMANDS, f"{EDIT} --dry-run"])
def test_loops_and_special_files_in_a_folder(run, tmp_path, command):
    expected = run(f"{command} site", status=None)
    site = tmp_path / "site"
    (site / "up").symlink_to("..")
    (site / "here.html").symlink_to(".")
    (site / "endless.html").symlink_to("/dev/zero")
    os.mkfifo(site / "pipe.html")
    (site / "to-pipe.html").symlink_to("pipe.html")
    assert run(f"{command} site", status=expected.returncode).out == expected.out

    (site / "x.html").symlink_to("y.html")
    (site / "y.html").symlink_to("x.html")
    result = run(f"{command} site")
    assert result.err.count("symbolic links") == 2
    assert result.out == expected.out


def test_an_output_that_is_a_loop_of_links_is_refused(run, tmp_path):
    (tmp_path / "out").symlink_to("out")
    assert "symbolic links" in run("text site -o out").err


def test_a_folder_deeper_than_a_path_can_say_is_reported(run, tmp_path):
    name = "d" * 200
    folder = os.open(tmp_path / "site", os.O_RDONLY)
    for _ in range(25):
        os.mkdir(name, dir_fd=folder)
        inner = os.open(name, os.O_RDONLY, dir_fd=folder)
        os.close(folder)
        folder = inner
    os.close(folder)
    result = run("select a --count site")
    assert "too long" in result.err
    assert result.out == "site/a.html:300\nsite/b.html:300\n"


def test_an_endless_input_is_refused(run):
    assert "(the input limit)" in run("text --max-input 1M /dev/zero").err


# ---- An output that is an input ----


@pytest.mark.parametrize("command", [*COMMANDS, *FORMATS])
def test_an_input_is_never_the_output(run, tmp_path, command):
    (tmp_path / "soft").symlink_to("site/b.html")
    (tmp_path / "alias").symlink_to("site")
    os.link(tmp_path / "site" / "b.html", tmp_path / "hard")
    before = files_in(tmp_path)
    for paths in ("site -o site/b.html", "site -o soft", "alias -o hard", "soft -o alias/b.html"):
        assert "is an input" in run(f"{command} {paths}").err
    with open(tmp_path / "soft") as page:
        assert "is an input" in run(f"{command} -o site/b.html", stdin=page).err
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("command", [*WRITERS[:9], EDIT, f"{EDIT} --stream -o /dev/stdout"])
@pytest.mark.parametrize("name", ["site/a.html", "-"])
def test_results_are_not_appended_to_their_input(run, tmp_path, command, name):
    page = tmp_path / "site" / "a.html"
    with open(page) as source, open(page, "a") as end:
        result = run(f"{command} {name}", stdin=source, stdout=end, preexec_fn=little_room)
    assert "also the output" in result.err
    assert page.read_text() == PAGE


def test_results_in_the_input_folder_are_not_read_back(run, tmp_path):
    expected = run("escape site", status=0).out
    run("escape site -o site/c.html", status=0)
    out = tmp_path / "site" / "c.html"
    assert out.read_text() == expected
    with open(out, "w") as redirected:
        assert "c.html: it is also the output" in run("escape site", stdout=redirected).err
    assert out.read_text() == expected


def test_one_inputs_table_does_not_replace_another_input(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "1-a-1.csv").symlink_to("../site/b.html")
    assert "it is an input" in run("tables site -o out").err
    assert (tmp_path / "site" / "b.html").read_text() == PAGE
    assert (tmp_path / "out" / "2-b-1.csv").exists()
