"""A repository's own commits as pull requests: how many the rules refute, and how many they catch with the wrong diff.

    python benchmarks/pull_requests.py [--repository DIR] [--until REF] [--show]
    python benchmarks/pull_requests.py --second-opinion SPEC [--until REF]

With a second opinion it draws 40 mismatched pairs and 20 true ones, and uses no commit twice.
"""

import argparse
import random
import subprocess
from collections import Counter
from functools import cache

from sayso.hosts.second_opinion import second_opinion_for
from sayso.pull_requests.opinion import opinion_on
from sayso.pull_requests.repository import Repository
from sayso.record.pull_request import PullRequest
from sayso.second_opinion.opinions import with_opinion
from sayso.second_opinion.settings import OpinionSettings
from sayso.verdicts.diffs import judge_pull_request

MISMATCHED, TRUE = 40, 20


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repository", default=".")
    parser.add_argument("--until", default="HEAD", help="the last commit")
    parser.add_argument("--second-opinion", default="off", metavar="SPEC")
    parser.add_argument("--show", action="store_true", help="print what is refuted")
    options = parser.parse_args()
    repository = Repository(options.repository)
    model = second_opinion_for(OpinionSettings(spec=options.second_opinion), None)

    def git(*arguments):
        command = ["git", "-C", repository.root, *arguments]
        return subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")

    log = git("log", "-z", "--min-parents=1", "--max-parents=1", "--format=%H %B", options.until)
    messages = dict(entry.split(" ", 1) for entry in log.split("\0")[:-1])

    @cache
    def changes(commit):
        paths = git("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]
        return {"files": tuple(repository.diff(f"{commit}^", commit)), "paths": tuple(paths)}

    for title, pairs in draw(list(messages), sample=model is not None).items():
        counts = Counter()
        for described, changed in pairs:
            pull = PullRequest(description=messages[described], **changes(changed))
            result = judge_pull_request(pull)
            if model:
                result = with_opinion(result, opinion_on(pull, model))
            counts.update([result.verdict, result.second_opinion])
            for finding in result.findings if options.show else ():
                if finding.verdict == "refuted":
                    print(f"  {described[:7]} on {changed[:7]}: {finding.quote!r}: {finding.evidence}")
        failures = f"; the model failed on {counts['failed']}" if counts["failed"] else ""
        share = f"{counts['refuted']} of {len(pairs)} refuted ({counts['refuted'] / len(pairs):.1%})"
        print(f"{title}: {share}, {counts['verified']} verified{failures}")


def draw(commits, *, sample):
    """Pairs of the commit that gives the message and the one that gives the diff."""
    random.Random(0).shuffle(commits)
    if not sample:
        return {
            "true": [(each, each) for each in commits],
            "mismatched": list(zip(commits, commits[1:] + commits[:1], strict=True)),
        }
    true, others = commits[:TRUE], commits[TRUE : TRUE + 2 * MISMATCHED]
    return {"true": [(each, each) for each in true], "mismatched": list(zip(others[::2], others[1::2], strict=False))}


if __name__ == "__main__":
    main()
