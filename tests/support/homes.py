"""A home of its own for a test, or for a module whose tests share a server."""

import os

# Settings of the person who runs the tests that would reach git, a host's files or the terminal report.
_FOREIGN_PREFIXES = ("GIT_", "XDG_", "SAYSO_", "TTY_", "GEMINI_", "OPENCODE_", "COPILOT_", "QWEN_", "PI_CODING_")
_FOREIGN_NAMES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GITHUB_SHA", "NO_COLOR", "FORCE_COLOR", "COLUMNS")


def use_home(home, monkeypatch):
    for name in list(os.environ):
        if (name.startswith(_FOREIGN_PREFIXES) or name in _FOREIGN_NAMES) and not name.startswith("SAYSO_TEST_"):
            monkeypatch.delenv(name)
    settings = {
        "HOME": home,
        "USERPROFILE": home,
        "SAYSO_HOME": home / "sayso",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_AUTHOR_NAME": "test",
        "GIT_AUTHOR_EMAIL": "test@example.invalid",
        "GIT_COMMITTER_NAME": "test",
        "GIT_COMMITTER_EMAIL": "test@example.invalid",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    return home
