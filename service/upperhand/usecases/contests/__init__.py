"""Playing a contest, and looking back on one."""
