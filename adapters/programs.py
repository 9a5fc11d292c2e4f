"""Finding a program on PATH, or else installing conda-forge's build of it for this user."""

import asyncio
import hashlib
import shutil
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from policy.errors import ExpenseCheckError


def program(name: str, package: str) -> Path:
    """The executable `name`. `package` is the conda match spec of a package that holds it."""
    if on_path := shutil.which(name):
        return Path(on_path).absolute()
    return conda_program(name, package)


def conda_program(name: str, package: str) -> Path:
    """The executable `name` of that very package, whatever is on PATH."""
    cache = user_cache_path("expensecheck") / "programs"
    prefix = cache / f"{name}-{hashlib.sha256(package.encode()).hexdigest()[:8]}"
    try:
        _install_once(name, package, prefix)
    except Exception as error:  # Rattler's errors share no base class.
        cause = " ".join(str(error).split())
        raise ExpenseCheckError(
            f"{name} is not on PATH, and installing {package} from conda-forge failed ({cause}). "
            f"Check the network and try again, or install {name} yourself."
        ) from error

    executable = prefix / "bin" / name
    if not executable.exists():
        raise ExpenseCheckError(f"conda-forge's {package} has no {name} in {executable.parent}.")
    return executable


def _install_once(name: str, package: str, prefix: Path) -> None:
    # A conda prefix cannot be moved into place, so a marker tells a whole one from a partial one.
    finished = prefix / ".finished"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if finished.exists():
            return
        sys.stderr.write(
            f"{name} is not on PATH. Downloading {package} from conda-forge, once, into {prefix}\n"
        )
        shutil.rmtree(prefix, ignore_errors=True)
        asyncio.run(_install(package, prefix, downloads=prefix.parent / "downloads"))
        finished.touch()


async def _install(package: str, prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [package],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        prefix,
        cache_dir=downloads / "packages",
        execute_link_scripts=False,
        show_progress=False,
    )
