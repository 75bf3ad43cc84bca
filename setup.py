"""Builds the Cython modules, and the kernel once for each instruction set."""

import os
import platform
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

if platform.machine() == "x86_64":
    KERNELS = {
        "baseline": [],
        "avx2": ["-mavx2", "-mfma", "-mprfchw"],
        "avx512": ["-mavx512f", "-mavx512dq", "-mavx512vl", "-mfma", "-mprfchw"],
    }
else:
    KERNELS = {"baseline": []}  # on 64-bit Arm, the baseline is NEON

FLAGS = ["-O3", "-g0"]


class BuildWithKernels(build_ext):
    def build_extension(self, extension: Extension) -> None:
        if extension.name == "w2v.kernel":
            extension.extra_objects = [self.compile_kernel(name) for name in KERNELS]
        super().build_extension(extension)

    def compile_kernel(self, name: str) -> str:
        [compiled] = self.compiler.compile(
            ["csrc/kernel.c"],
            output_dir=str(Path(self.build_temp, name)),
            macros=[("KERNEL", f"w2v_{name}")],
            extra_postargs=[*FLAGS, "-ffp-contract=fast", *KERNELS[name]],
        )
        return compiled


def extension(source: Path) -> Extension:
    name = ".".join(source.with_suffix("").parts)
    is_kernel = name == "w2v.kernel"
    return Extension(
        name,
        [str(source), *(["csrc/dispatch.c"] if is_kernel else [])],
        include_dirs=["csrc"],
        depends=[str(path) for path in Path("csrc").glob("*" if is_kernel else "kernel.h")],
        extra_compile_args=FLAGS,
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
    cmdclass={"build_ext": BuildWithKernels},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
