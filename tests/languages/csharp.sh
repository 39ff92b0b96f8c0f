#!/bin/sh
# Compiles C# with nothing but an installed .NET SDK: no project, and no package source.
#
#   csharp.sh library OUT.dll ARGUMENT...   as C# 9 against .NET Standard, as Unity 2021.3 does
#   csharp.sh standard OUT.dll ARGUMENT...  the same, as a program for `dotnet OUT.dll`
#   csharp.sh program OUT.dll ARGUMENT...   a program that may use all of .NET, and Json.NET
set -eu
kind=$1
out=$2
shift 2
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

# A line of these lists ends in `VERSION [FOLDER]`.
newest() {
    tail -n 1 | sed 's/^\(.* \)\{0,1\}\([^ ]*\) \[\(.*\)\]$/\3\/\2/'
}
sdk=$(dotnet --list-sdks | newest)
runtime=$(dotnet --list-runtimes | grep '^Microsoft.NETCore.App ' | newest)

if [ "$kind" = program ]; then
    # The SDK has a copy for its own use.
    json=$sdk/Newtonsoft.Json.dll
    cp -f "$json" "$(dirname "$out")"
    for library in "$runtime"/System.*.dll "$runtime/netstandard.dll" "$json"; do
        set -- "-r:$library" "$@"
    done
else
    set -- -langversion:9 "-r:$sdk/ref/netstandard.dll" "$@"
fi
if [ "$kind" = library ]; then
    set -- -target:library "$@"
else
    printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}\n' \
        "${runtime##*/}" >"${out%.dll}.runtimeconfig.json"
fi
dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -nostdlib -optimize -warn:9 -warnaserror "-out:$out" "$@"
