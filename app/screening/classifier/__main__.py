"""The classifier's process: for each line of JSON on stdin, it writes the scores to stdout."""

import json
import os
import signal
import sys
from functools import cache

from app.domain.errors import SetupError
from app.domain.moderation.training_examples import LABELS
from app.screening.classifier.encoder import Encoder
from app.screening.classifier.heads import Head, score, shipped_head

# On a busy machine, serving readers comes first.
_NICENESS = 10


def main(model: str) -> None:
    os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this.
    # The model loads on first use. If that fails, the next request tries again.
    encoder = cache(lambda: Encoder(model))
    for line in sys.stdin.buffer:
        texts, site_heads = json.loads(line)
        try:
            heads = {
                label: Head.from_json(site_heads[label])
                if label in site_heads
                else shipped_head(label)
                for label in LABELS
            }
            response = json.dumps({"scores": score(encoder(), heads, texts)})
        except (SetupError, ValueError) as error:
            response = json.dumps({"error": str(error)})
        print(response, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
