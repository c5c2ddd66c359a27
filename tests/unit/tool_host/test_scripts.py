"""How tools files and the text of `runPython` are run."""

REQUIREMENTS = '# /// script\n# dependencies = ["{}"]\n# ///\n'


def test_sources_run_one_at_a_time_in_one_namespace(loader):
    sources = ["import asyncio\nawait asyncio.sleep(0)\nanswer = 42", "raise ValueError(answer)"]
    first, second = loader.request_all(*({"type": "run_source", "source": source} for source in sources))
    assert first is None
    assert second.startswith("AuthorError: runPython #2, line 1: ValueError: 42")


def test_indented_text_with_windows_line_ends_runs(loader):
    assert loader.request("run_source", source="\ufeff\r\n    a = 1\r\n\r\n    b = a\r\n") is None


def test_a_file_can_import_an_earlier_one(loader):
    loader.downloads.files = {"/prices.py?v=2": "TEA = 3", "/shop.py": "from prices import TEA"}
    loader.run_files(loader.downloads.files)
    assert loader.run_files() is None


def test_the_requirements_of_files_and_of_text_are_installed(loader):
    loader.downloads.files["/first.py"] = REQUIREMENTS.format("from-file")
    loader.run_files(["/first.py"])
    loader.request("run_source", source=REQUIREMENTS.format("from-text"))
    assert loader.downloads.installed == ["from-file", "from-text"]
