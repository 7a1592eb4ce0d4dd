import os
import secrets
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager


@contextmanager
def jupyter_lab(folder, home):
    """A real JupyterLab on a free local port. Yields a function from a path to its address."""
    with socket.create_server(("127.0.0.1", 0)) as finder:
        port = finder.getsockname()[1]
    token = secrets.token_hex()
    options = [
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
    ]
    options += [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    options += ["--LabApp.extension_manager=readonly", "--expose-app-in-browser"]
    command, environment = (
        [sys.executable, "-m", "jupyterlab", *options],
        os.environ | {"HOME": str(home)},
    )
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        next(line for line in server.stderr if "is running at" in line)
        drain = threading.Thread(target=server.stderr.read)
        drain.start()
        try:
            yield lambda path: f"http://127.0.0.1:{port}/{path}?token={token}"
        finally:
            server.terminate()
            drain.join()
