"""Test hosts in network namespaces of their own, joined by a bridge. Needs Linux, root and iproute2.

The bridge lies in one more namespace, which the test enters, so nothing here can reach a real network.
"""

import ctypes
import os
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.servers import running

CLONE_NEWNET = 0x40000000
SUBNET = "10.99.0"


def ip(*args):
    subprocess.run(["ip", *args], check=True, capture_output=True)


def _enter(namespace):
    """Moves this thread, and the threads and processes that it starts from now on."""
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "setns failed")


class Network:
    def __init__(self, hosts, logs):
        self._logs = Path(logs)
        self._prefix = f"upperhand-{os.getpid()}-"
        self.address = {host: f"{SUBNET}.{number}" for number, host in enumerate(hosts, 2)}

    def __enter__(self):
        with ExitStack() as stack:
            for name in ("hub", *self.address):
                ip("netns", "add", self._prefix + name)
                stack.callback(ip, "netns", "delete", self._prefix + name)
            home = stack.enter_context(Path("/proc/thread-self/ns/net").open())
            with Path("/run/netns", self._prefix + "hub").open() as hub:
                _enter(hub)
            stack.callback(_enter, home)
            ip("link", "add", "bridge", "up", "type", "bridge")
            ip("address", "add", f"{SUBNET}.1/24", "dev", "bridge")
            for host, address in self.address.items():
                inside = self._prefix + host
                ip("link", "add", "name", host, "type", "veth", "peer", "name", "eth0", "netns", inside)
                ip("link", "set", host, "master", "bridge", "up")
                ip("-n", inside, "address", "add", f"{address}/24", "dev", "eth0")
                for link in ("eth0", "lo"):
                    ip("-n", inside, "link", "set", link, "up")
            self._undo = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._undo.close()

    def run(self, host, argv, env):
        """A program on that host, for the length of a `with` block."""
        return running(["ip", "netns", "exec", self._prefix + host, *argv], self._logs / f"{host}.log", env)

    @contextmanager
    def cut(self, host):
        """Packets vanish both ways, and neither end is told."""
        ip("link", "set", host, "nomaster")
        try:
            yield
        finally:
            ip("link", "set", host, "master", "bridge")

    @contextmanager
    def slow(self, host):
        """128 kbit/s towards the host, with up to a second of packets queued and the rest dropped."""
        shaping = ["tbf", "rate", "128kbit", "burst", "4kb", "latency", "1s"]
        subprocess.run(["tc", "qdisc", "add", "dev", host, "root", *shaping], check=True)
        try:
            yield
        finally:
            subprocess.run(["tc", "qdisc", "delete", "dev", host, "root"], check=True)
