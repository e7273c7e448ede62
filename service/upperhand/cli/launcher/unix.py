"""What the launcher uses of Unix, and does without elsewhere."""

try:
    import fcntl
    import resource
except ImportError:
    HAS_FILE_LOCKS = False
else:
    HAS_FILE_LOCKS = True


def try_lock(descriptor: int, *, shared: bool = False) -> bool:
    """Unlike a library's lock, this one passes to a child that inherits the descriptor."""
    if not HAS_FILE_LOCKS:
        return False
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def allow_open_files(wanted: int) -> None:
    if not HAS_FILE_LOCKS:
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
