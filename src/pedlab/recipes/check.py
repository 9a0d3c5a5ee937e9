"""Build the parts that standard input lists as JSON, and print what is wrong with each.

A schema cannot tell that two fields disagree, or that a user's class is misspelt. The workflow asks
this program, so that such a mistake stops its dry run.
"""

import json
import sys
from contextlib import redirect_stdout

from pedlab.parts.plugins import instantiate
from pedlab.parts.registry import build

_PLUGIN_METHODS = {"outside_features": "channels", "outside_classifier": "fit"}

if __name__ == "__main__":
    for place, part in json.load(sys.stdin).items():
        try:
            with redirect_stdout(sys.stderr):  # a user's own code may print
                build(part)
                if method := _PLUGIN_METHODS.get(part["kind"]):
                    instantiate(part["location"], part["options"], method)
        except ImportError:  # of a library that only the jobs' environment has
            pass
        except Exception as error:
            print(f"{place}:", *str(error).split())
