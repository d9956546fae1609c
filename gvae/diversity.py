"""Print how varied the syntax of a file is.

    python -m gvae.diversity input=sentences.txt

Lines are split into sentences. One that cannot be taken is reported and skipped.
"""

import json

from gvae.cli.command import run_command
from gvae.cli.display import note, progress, table
from gvae.cli.overrides import Settings
from gvae.cli.trees import check_format


def main(settings: Settings) -> int:
    check_format(settings, "text", "json")
    from gvae.corpus.encoding import FileJob  # Loads torch, which --help never needs.

    job = FileJob(settings, note, progress)
    result = job.diversity()
    if settings.format == "json":
        print(json.dumps(result._asdict(), ensure_ascii=False))
    else:
        print(f"share of distinct skeletons: {result.distinct_share:.3f}")
        print(f"mean cosine distance of pairs: {result.mean_distance:.3f}\n")
        print(table(("count", "skeleton"), [(count, skeleton) for skeleton, count in result.commonest]))
    return job.finish()


if __name__ == "__main__":
    run_command("diversity", main, __doc__)
