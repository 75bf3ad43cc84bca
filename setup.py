"""Builds the Cython modules and the kernels, with GCC or Clang. For Windows, Clang comes from `ziglang`.

No flag names a CPU: each file in csrc picks its instructions by the target. So a cross-compiler, and each
slice of a universal2 build, gets the right kernels.
"""

import os
import subprocess
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import PlatformError
from setuptools.modified import newer_group

FLAGS = ["-O3", "-g0"]
KERNEL_SOURCES = ["csrc/kernel.c", "csrc/avx2.c", "csrc/avx512.c", "csrc/dispatch.c"]

WINDOWS_TARGETS = {"win-amd64": "x86_64-windows-gnu", "win-arm64": "aarch64-windows-gnu"}
# Python's headers set MS_WIN64 only for Microsoft's compiler. Python passes -fwrapv on the other systems.
WINDOWS_FLAGS = ["-DMS_WIN64", "-fwrapv", "-s"]


class Build(build_ext):
    def build_extension(self, extension: Extension) -> None:
        if self.plat_name.startswith("win"):
            self.build_for_windows(extension)
        else:
            super().build_extension(extension)

    def build_for_windows(self, extension: Extension) -> None:
        """Microsoft's compiler has no vector extensions. This command also works from another system."""
        if self.plat_name not in WINDOWS_TARGETS:
            raise PlatformError("w2v needs a 64-bit Python")
        module = Path(self.get_ext_fullpath(extension.name))
        if not (self.force or newer_group([*extension.sources, *extension.depends], module, "newer")):
            return
        module.parent.mkdir(parents=True, exist_ok=True)
        import_library = Path(self.build_temp, f"{extension.name}.lib")  # or it would go into the wheel
        import_library.parent.mkdir(parents=True, exist_ok=True)
        command = [
            *(sys.executable, "-m", "ziglang", "cc", "-shared", "-target", WINDOWS_TARGETS[self.plat_name]),
            *WINDOWS_FLAGS,
            *extension.extra_compile_args,
            *(f"-I{folder}" for folder in (*extension.include_dirs, *self.include_dirs)),
            *extension.sources,
            self.python_library(),
            f"-Wl,--out-implib,{import_library}",
            *("-o", module),
        ]
        subprocess.run(command, check=True)

    def python_library(self) -> Path:
        name = f"python{sys.version_info.major}{sys.version_info.minor}.lib"
        for folder in self.library_dirs:
            if Path(folder, name).is_file():
                return Path(folder, name)
        raise PlatformError(f"{name} is in none of {', '.join(self.library_dirs)}")


def extension(source: Path) -> Extension:
    name = ".".join(source.with_suffix("").parts)
    is_kernel = name == "w2v.kernel"
    return Extension(
        name,
        [str(source), *(KERNEL_SOURCES if is_kernel else [])],
        include_dirs=["csrc"],
        depends=[str(path) for path in Path("csrc").glob("*.h")] if is_kernel else [],  # Cython adds more
        extra_compile_args=[*FLAGS, "-ffp-contract=fast"] if is_kernel else FLAGS,
    )


setup(
    packages=[*find_packages(include=["w2v*"]), "w2v.data"],
    package_dir={"w2v": "w2v", "w2v.data": "data"},
    package_data={"": ["*.pyi", "py.typed"], "w2v.data": ["*.md", "*.txt", "*.xz"]},
    include_package_data=False,
    ext_modules=cythonize(
        [extension(source) for source in sorted(Path("w2v").rglob("*.pyx"))],
        build_dir="build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    cmdclass={"build_ext": Build},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
