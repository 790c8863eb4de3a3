"""Kernels that start with the library loaded. Importing it takes a notebook longer than most of them take to run.

Each notebook still has a process of its own, forked from `kernel_server` before any notebook's code has run.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from functools import cache
from importlib.metadata import EntryPoint
from typing import Any

import psutil
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning import KernelProvisionerFactory, LocalProvisioner

OUR_KERNEL = [sys.executable, "-m", "ipykernel_launcher"]
# Like that launcher, it imports nothing from the folder where it was started.
SERVE = "import sys; del sys.path[0]; from prml_core.site.kernel_server import serve; serve()"
_one_request = threading.Lock()


def fork_kernels() -> None:
    """Have this process fork the kernels that it starts from now on. Only Linux can fork safely."""
    if sys.platform == "linux":
        factory, name = KernelProvisionerFactory.instance(), "prml-forked"
        factory.provisioners[name] = EntryPoint(name, f"{__name__}:ForkingProvisioner", factory.GROUP_NAME)
        factory.default_provisioner_name = name


@cache
def _server() -> subprocess.Popen[str]:
    """Start the server, in the environment of the first kernel. It ends with its input, and so with this process."""
    command = [sys.executable, "-c", SERVE]
    server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
    atexit.register(_stop, server)
    return server


def _stop(server: subprocess.Popen[str]) -> None:
    with server:
        server.terminate()


class _Forked(psutil.Process):
    """As much of `Popen` as Jupyter uses, for a process that is not our child."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        return None if self.is_running() else 0


class ForkingProvisioner(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        if cmd[: len(OUR_KERNEL)] != OUR_KERNEL:
            return await super().launch_kernel(cmd, **kwargs)
        self.cwd = os.path.abspath(kwargs.get("cwd") or ".")
        with _one_request:
            server: Any = _server()
            print(json.dumps([cmd[len(OUR_KERNEL) :], kwargs["env"], self.cwd]), file=server.stdin)
            if not (answer := server.stdout.readline()):
                raise RuntimeError("prml_core could not be loaded for the notebooks: its error is printed above")
        self.pid = self.pgid = int(answer)
        self.process = _Forked(self.pid)
        return self.connection_info

    async def kill(self, restart: bool = False) -> None:
        """Wait here for the end, which Jupyter would look for only ten times a second."""
        await super().kill(restart)
        if self.process:
            psutil.wait_procs([self.process], timeout=1)
