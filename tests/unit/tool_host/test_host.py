"""Running tools files, reporting those that fail, and trying them again."""

from pywebmcp.core.catalogue import Declaration, catalogue


def tool_source(name):
    return (
        f"from pywebmcp import tool\n@tool\ndef {name}(n: int) -> int:\n    'Double it.'\n    return 2 * n\n"
    )


def test_a_files_tool_is_registered_and_answers(loader):
    loader.downloads.files["/first.py"] = tool_source("double")
    assert loader.run_files(["/first.py"]) is None
    assert loader.run_files() is None
    assert loader.call("double", n=4)["structuredContent"] == {"result": 8}
    assert loader.call("double", n="four").startswith("InvalidArguments:")


def test_a_file_that_fails_is_reported_and_undone_and_the_next_one_runs(loader, caplog):
    loader.downloads.files = {"/broken.py": tool_source("undone") + "1 / 0", "/fine.py": tool_source("kept")}
    answer = loader.run_files(["/missing.py", "/broken.py", "/fine.py"])
    assert answer.startswith("AuthorError: /missing.py answered 404.\n/broken.py, line 6")
    assert list(loader.registered) == ["kept"]
    missing, broken = caplog.messages
    assert broken.startswith("/broken.py, line 6: ZeroDivisionError")
    assert loader.run_files() == f"AuthorError: {missing}\n{broken}"


def test_only_failed_files_run_again(loader):
    loader.downloads.files = {"/fine.py": "", "/late.py": "1 / 0"}
    loader.run_files(["/late.py", "/fine.py"])
    loader.downloads.files["/late.py"] = tool_source("late")
    assert loader.run_files().startswith("AuthorError: /late.py, line 1: ZeroDivisionError")
    retry = {"type": "run_files", "urls": [], "retryErrors": True}
    assert loader.request_all(retry, retry) == [None, None]
    assert loader.downloads.fetched == ["/late.py", "/fine.py", "/late.py"]
    assert list(loader.registered) == ["late"]


def test_an_unexpected_failure_names_the_file(loader):
    async def fail():
        raise OSError("No space left")

    loader.downloads.load_authoring = fail
    loader.run_files(["/first.py"])
    assert loader.run_files() == "AuthorError: /first.py: No space left"


def test_a_refused_registration_fails_at_the_authors_line(loader):
    loader.taken.add("double")
    outcome = loader.request("run_source", source=tool_source("double"))
    assert outcome == 'AuthorError: runPython #1, line 2: The tool "double" is already registered.'
    assert catalogue.declarations == {}


def test_start_registers_earlier_declarations_and_reports_those_refused(loader, caplog):
    loader.taken.add("a")
    catalogue.declarations = {("tool", name): Declaration("tool", {"name": name}, {}) for name in "ab"}
    loader.host.start()
    assert (list(loader.registered), caplog.messages) == (["b"], ['The tool "a" is already registered.'])


def test_only_the_instructions_of_files_that_ran_whole_are_sent(loader):
    adding = "from pywebmcp.authoring import instructions\ninstructions.add({!r})\n".format
    loader.downloads.files = {"/fine.py": adding("Kept"), "/broken.py": adding("Undone") + "1 / 0"}
    loader.run_files(loader.downloads.files)
    assert loader.instructions == ["Kept"]
