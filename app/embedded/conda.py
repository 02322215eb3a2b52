"""A standalone program: `conda.py SPEC PREFIX MARKER` installs one package from conda-forge."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(spec: str, prefix: Path) -> None:
    downloads = prefix.with_name("downloads")
    packages = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    spec, prefix, marker = sys.argv[1:]
    asyncio.run(install(spec, Path(prefix)))
    Path(marker).touch()
