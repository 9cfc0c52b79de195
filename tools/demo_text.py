"""Print the demo's text, a sentence on each line."""

import sys

from dap.text.demo import sentences

if __name__ == "__main__":
    sys.stdout.buffer.write("".join(f"{sentence}\n" for sentence in sentences()).encode())
