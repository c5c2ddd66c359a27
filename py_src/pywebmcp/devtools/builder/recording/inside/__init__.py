"""The part of recording that runs in a child process, beside the tools files."""
