"""`sayso rail`: appends, writes or backs up, and exits 0 only once the result has been read back."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from sayso import rails
from sayso.cli import exits, streams
from sayso.errors import SaysoError
from sayso.text.sanitise import visible


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("step", choices=("append", "write", "backup"))
    parser.add_argument("file", metavar="FILE", help="backup also takes a folder, for `sayso restore`")
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the line to append, or the content to write")
    parser.add_argument("--stdin", action="store_true", help="take TEXT from standard input")
    parser.add_argument("--to", metavar="DIR", help="where the backup of a file goes; by default, sayso's home")


def run(options: Namespace) -> int:
    if options.step == "backup":
        _back_up(options)
    elif options.to is not None:
        raise SaysoError("--to goes with rail backup")
    elif options.stdin == (options.text is not None):
        raise SaysoError(f"rail {options.step} needs either TEXT or --stdin")
    else:
        text = streams.read_stdin().decode(errors="surrogateescape") if options.stdin else options.text
        (rails.append if options.step == "append" else rails.write)(options.file, text)
    return exits.OK


def _back_up(options: Namespace) -> None:
    if options.stdin or options.text is not None:
        raise SaysoError("rail backup takes no text; name a destination with --to")
    if not (options.file and Path(options.file).is_dir()):
        streams.say(visible(str(rails.backup(options.file, to=options.to))))
        return
    if options.to is not None:
        raise SaysoError("--to is for a file; the backups of a folder stay in sayso's home")
    from sayso.backup import take_backup  # the other steps start faster without it

    backup = take_backup(options.file)
    streams.say(backup.id)
    streams.complain(f"backed up {backup.summary()}")
