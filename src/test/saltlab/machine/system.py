"""The lab's own `system` module. It takes the place of Salt's, so that a test may send system.reboot."""


def reboot() -> str:
    """Reboots nothing: in the lab, the test restarts the minion and writes its boot time."""
    return ""
