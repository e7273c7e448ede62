"""How each system keeps children from outliving their parent, and from hearing its Ctrl-C."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from upperhand.cli.launcher import unix

# The keeper shares a process group with every child, and reads a pipe that only the parent writes.
# However the parent ends, the pipe closes. Unlike a parent-death signal, this works on macOS too.
KEEPER = 'trap "" HUP INT TERM; read -r _; rm -rf "$1"; kill -KILL 0'

Process = subprocess.Popen[bytes]

if sys.platform != "win32":

    def inherited_socket(descriptor: int) -> socket.socket:
        return socket.socket(fileno=descriptor)

    class Family:
        """A process group. `scratch` is a private directory with a short path, removed with it."""

        def __init__(self) -> None:
            self.scratch = Path(tempfile.mkdtemp(prefix="upperhand-", dir="/tmp"))
            # The lock tells systemd-tmpfiles not to clear the directory under a server that runs for weeks.
            self._scratch_lock = os.open(self.scratch, os.O_RDONLY)
            unix.try_lock(self._scratch_lock, shared=True)
            self._keeper = self._start_keeper(group=0)
            self._group = self._keeper.pid

        def stop_signals(self) -> list[int]:
            under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
            return [signal.SIGINT, signal.SIGTERM, *(() if under_nohup else [signal.SIGHUP])]

        def spawn(self, argv: Sequence[str], env: Mapping[str, str], inherits: Sequence[int]) -> Process:
            return subprocess.Popen(
                argv, env=env, stdin=subprocess.DEVNULL, pass_fds=inherits, process_group=self._group
            )

        def ask_to_stop(self, process: Process) -> None:
            process.terminate()

        def keep(self, members: Sequence[Process]) -> None:
            if self._keeper.poll() is not None:
                # A group lasts only as long as one of its members.
                group = self._group if any(each.poll() is None for each in members) else 0
                self._keeper = self._start_keeper(group)
                self._group = group or self._keeper.pid

        def close(self) -> None:
            self._keeper.communicate()
            os.close(self._scratch_lock)

        def _start_keeper(self, group: int) -> Process:
            argv = ["/bin/sh", "-c", KEEPER, "upperhand-keeper", str(self.scratch)]
            return subprocess.Popen(argv, stdin=subprocess.PIPE, process_group=group)

else:
    import win32api
    import win32job

    def inherited_socket(descriptor: int) -> socket.socket:
        """Windows shares a socket with one process, by its id.

        The child says its own, because a virtual environment's python.exe only starts the real one.
        """
        print(os.getpid(), flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        return socket.fromshare(sys.stdin.buffer.read())

    class Family:
        """A job that holds the parent, and so all it starts. Windows ends them when the parent ends."""

        def __init__(self) -> None:
            self.scratch = Path(tempfile.mkdtemp(prefix="upperhand-"))
            job = win32job.CreateJobObject(None, "")
            limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
            limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
            win32job.AssignProcessToJobObject(job, win32api.GetCurrentProcess())
            # Closing the handle would end the parent too, so only its own end closes it.
            job.Detach()

        def stop_signals(self) -> list[int]:
            return [signal.SIGINT, signal.SIGTERM, signal.SIGBREAK]

        def spawn(self, argv: Sequence[str], env: Mapping[str, str], inherits: Sequence[int]) -> Process:
            """`inherits` is at most one socket, which the child takes with `inherited_socket`."""
            process = subprocess.Popen(
                argv,
                env=env,
                stdin=subprocess.PIPE if inherits else subprocess.DEVNULL,
                stdout=subprocess.PIPE if inherits else None,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            )
            if process.stdin and process.stdout:
                listener = socket.socket(fileno=inherits[0])
                # A child that has died is found by the supervisor.
                with suppress(OSError, ValueError), process.stdin, process.stdout:
                    process.stdin.write(listener.share(int(process.stdout.readline())))
                listener.detach()
            return process

        def ask_to_stop(self, process: Process) -> None:
            try:
                process.send_signal(signal.CTRL_BREAK_EVENT)
            except (OSError, SystemError):  # There is no console; Python 3.11 reports that as the latter.
                process.terminate()

        def keep(self, members: Sequence[Process]) -> None:
            """A job needs no keeper."""

        def close(self) -> None:
            shutil.rmtree(self.scratch, ignore_errors=True)
