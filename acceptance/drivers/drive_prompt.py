"""Types at `firn sql` in a terminal. Its arguments are that command."""

import os
import pty
import select
import signal
import sys
import termios
import time
from pathlib import Path

PATIENCE_SECONDS = 60

home = Path(os.environ["SNOWFLAKE_HOME"])
history = home / "history"
connections = home / "connections.toml"
connections.touch(0o600)
connections.write_text(f"""
[local]
host = "127.0.0.1"
port = {os.environ["FIRN_TEST_PORT"]}
protocol = "http"
password = "{os.environ.pop("FIRN_ADMIN_PASSWORD")}"
session_parameters = {{ query_tag = "from the file" }}
""")

shell, terminal = pty.fork()
if shell == 0:
    # A suite that runs in the background inherits an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    termios.tcsetwinsize(0, (40, 200))
    os.execve(sys.argv[1], [*sys.argv[1:], "-c", "local", "--history", history], os.environ | {"TERM": "xterm"})


def press(keys, *expected):
    os.write(terminal, keys.encode())
    screen = b""
    deadline = time.monotonic() + PATIENCE_SECONDS
    for text in map(str.encode, expected):
        while text not in screen:
            left = deadline - time.monotonic()
            assert left > 0 and select.select([terminal], [], [], left)[0], (text, screen)
            screen += os.read(terminal, 4096)
        screen = screen.partition(text)[2]


try:
    press("", "firn> ")
    press("SHOW PARAMETERS LIKE 'query_tag';\r", "from the file", "firn> ")
    press("CREATE OR REPLACE DATABASE typed; CREATE TABLE glaciers AS SELECT 41 thickness;\r", "TYPED.PUBLIC> ")
    press("SELECT 'a;\r\\\\' ||\r'b';\r", "| \\b ", "PUBLIC> ")
    press("SELECT 1 + thick FROM glac\t", "iers")
    press("\x01" + "\x06" * len("SELECT 1 + thick") + "\t\x05;\r", " 42 |", "PUBLIC> ")
    endless = "SELECT MAX(HASH(thickness, SEQ8())) FROM glaciers, TABLE(GENERATOR(ROWCOUNT => 1000000000000))"
    press(f"{endless};\r", "Running on up to 1 partition:")
    press("\x03", "000604", "PUBLIC> ")
    press("ALTER USER IF EXISTS nobody SET PASSWORD = 'hunter2';\r", "1 row", "PUBLIC> ")
    press("DROP DATABASE typed;\r", "dropped", "> ")
    press("\x04")
except BaseException:
    os.kill(shell, signal.SIGKILL)
    raise

assert os.waitpid(shell, 0)[1] == 0
assert "GENERATOR" in history.read_text()
assert "hunter2" not in history.read_text()
assert history.stat().st_mode & 0o077 == 0
