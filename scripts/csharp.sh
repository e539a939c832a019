# shellcheck shell=bash
# Generates the C# binding, and checks it under .NET and Mono. Sourced by ./dev.

use_dotnet() {
    if conda_forge dotnet dotnet-sdk=8.0; then
        export DOTNET_ROOT="$packages/dotnet/lib/dotnet"
    elif [[ -z ${DOTNET_ROOT:-} ]]; then
        echo "dev: cannot install the .NET 8 SDK: install micromamba, or set DOTNET_ROOT to where it is" >&2
        return 1
    fi
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_LTTNG=0 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export DOTNET_TieredPGO=0 DOTNET_gcServer=0 # The compiler ends too soon for either to pay.
    local sdks=("$DOTNET_ROOT"/sdk/8.*)
    dotnet_sdk="${sdks[-1]}"
}

# csc ARGS...: the compiler by itself, with Unity's version of the language. MSBuild and NuGet never run.
csc() {
    "$DOTNET_ROOT/dotnet" "$dotnet_sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -nostdlib -langversion:9 -unsafe \
        -optimize -warn:9999 -warnaserror "$@"
}

# Each C# block of the manual becomes a method. Its `context`, `map` and `terrain` are fields, so it may make its own.
csharp_snippets() {
    awk 'BEGIN { print "using System; using Elevation; static unsafe class Manual {"
                 print "static Context context; static Map map; static Terrain terrain;" }
         /^```$/ && inside { print "}"; inside = 0 }
         inside { print }
         /^```csharp$/ { print "public static void Line" NR "(Context c, Map m, Terrain t) {"
                         print "(Manual.context, Manual.map, Manual.terrain) = (c, m, t);"
                         print "#line " NR + 1 " \"" FILENAME "\""; inside = 1 }
         END { print "}" }' docs/csharp.md
}

# csharp [--build]
csharp() {
    [[ $# == 0 || $* == --build ]] || { echo "dev: csharp takes --build, not $*" >&2 && return 1; }
    local out=build/csharp/Elevation checks=build/csharp/checks library
    debian clang python3
    build release elevation_c
    rm -rf build/csharp && mkdir -p "$checks"
    python3 -B bindings/csharp/generator "$out" --layout "$checks/layout.c"
    library=$(find build/release/src/c_api -name libelevation_c.so -o -name libelevation_c.dylib)
    cp -L "$library" build/csharp
    echo "dev: wrote $out and build/csharp/${library##*/}"
    (($# == 0)) || return 0

    use_dotnet
    debian mono-runtime libmono-system-core4.0-cil
    python3 -B bindings/csharp/tests/generator_test.py
    cp -L "$library" "$checks"
    nm -D --defined-only --format=just-symbols "$library" | grep '^elv_' >"$checks/symbols.txt"
    clang -Isrc/c_api/include "$checks/layout.c" -o "$checks/layout"
    "$checks/layout" >"$checks/layout.txt"
    csharp_snippets >"$checks/Manual.g.cs"

    local binding=(bindings/csharp/src/*.cs "$out"/*.g.cs) tests=(bindings/csharp/tests/*.cs "$checks/Manual.g.cs")
    local standard=("-r:$DOTNET_ROOT"/packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/netstandard.dll)
    local file tools="$dotnet_sdk/Sdks/Microsoft.NET.Sdk"
    local rules=(-analyzerconfig:bindings/csharp/.editorconfig -nowarn:CA1016) # The user names the assembly.
    rules+=("-analyzerconfig:$tools/analyzers/build/config/analysislevel_8_recommended.globalconfig")
    for file in "$tools"/analyzers/Microsoft.CodeAnalysis{,.CSharp}.NetAnalyzers.dll \
        "$tools"/codestyle/cs/Microsoft.CodeAnalysis{,.CSharp}.CodeStyle.dll; do
        rules+=("-analyzer:$file")
    done
    csc "${standard[@]}" -t:library "-out:$checks/Elevation.dll" "-doc:$checks/Elevation.xml" "${binding[@]}"
    csc "${standard[@]}" "-r:$checks/Elevation.dll" "-out:$checks/dotnet.dll" "${tests[@]}"
    # Debian's Mono reads .NET Standard only with all of mono-devel, so this is compiled against its own library.
    csc -r:/usr/lib/mono/4.5/{mscorlib,System,System.Core}.dll "${rules[@]}" "-out:$checks/mono.exe" \
        "${binding[@]}" "${tests[@]}"
    echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}' \
        >"$checks/dotnet.runtimeconfig.json"
    (cd "$checks" && "$DOTNET_ROOT/dotnet" dotnet.dll && mono mono.exe)
}
