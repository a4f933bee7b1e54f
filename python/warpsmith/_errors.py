"""The exceptions, which the native module raises too."""


class Error(Exception):
    """A compile or a launch failed."""


class CompileError(Error):
    """The source is wrong, or uses what the target lacks."""

    @property
    def log(self) -> str:
        """Every diagnostic, with its file, line, column and source line."""
        return str(self)


class LaunchError(Error):
    """The launch does not fit the kernel, or the simulator caught the kernel at a fault."""

    def __init__(self, cause: str, printed: str = "") -> None:
        super().__init__(cause)
        self.printed = printed
        """What the kernel printed before the fault."""
