# shellcheck shell=bash
# Formatting and static analysis. Sourced by ./dev.

# sources [PATH...]: all, or those whose path holds a PATH.
sources() {
    git ls-files --cached --others --exclude-standard '*.cpp' '*.hpp' '*.ipp' '*.c' '*.h' | grep -F "$(printf '%s\n' "$@")"
}

clang_format() {
    debian clang-format-14
    if have clang-format-14; then clang-format-14 "$@"; else clang-format "$@"; fi
}

# clang_tidy [PATH...]: every compiled file by default. A current clang-tidy skips system headers, which makes it
# several times faster than Debian's.
clang_tidy() {
    local tidy=clang-tidy
    if conda_forge lint clang-tools=22.1 clang-22=22.1; then tidy="$packages/lint/bin/clang-tidy"; else debian clang-tidy; fi
    cmake -DBUILD=build/release "-DONLY=$*" -P cmake/tidy_database.cmake
    xargs -a build/tidy/files.txt -d '\n' -r -n 1 -P "$jobs" "$tidy" -p build/tidy --quiet 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

lint_python() {
    if conda_forge ruff ruff; then PATH="$packages/ruff/bin:$PATH"; fi
    if have ruff; then
        ruff check --quiet .
        ruff format --quiet --diff .
    else
        echo "dev: skipping ruff, which needs micromamba to install" >&2
    fi
    if conda_forge mypy mypy; then PATH="$packages/mypy/bin:$PATH"; fi
    if have mypy; then
        mypy --strict --no-error-summary --cache-dir build/mypy bindings/csharp/{generator,tests}/*.py
        local recipe # They share a name, and Conan has no types.
        for recipe in conanfile.py tests/consumers/conan/{,stand_in/}conanfile.py; do
            mypy --strict --no-error-summary --cache-dir build/mypy --ignore-missing-imports --allow-subclassing-any "$recipe"
        done
    else
        echo "dev: skipping mypy, which needs micromamba to install" >&2
    fi
}

lint_workflows() {
    if conda_forge actionlint actionlint; then PATH="$packages/actionlint/bin:$PATH"; fi
    if have actionlint; then
        actionlint .github/workflows/*.yml
    else
        echo "dev: skipping actionlint, which needs micromamba to install" >&2
    fi
}
