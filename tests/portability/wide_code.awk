# Reads the disassembly of the dispatching single header. Fails if a function outside a wide pass has an instruction
# that a CPU without AVX lacks, if one outside the AVX-512 pass has one of those, or if either pass is missing.
/^[0-9a-f]+ <.*>:$/ {
    name = $2
    in_avx512 = name ~ /elevation_avx512|run_compiledILNS_7BackendE3/
    in_avx2 = name ~ /elevation_avx2|run_compiledILNS_7BackendE2/
}
/%zmm|%k[0-7]/ {
    if (in_avx512) has_avx512 = 1; else wrong[name] = $2
}
$2 ~ /^(v[a-z]|popcnt|pdep|pext$|andn$|bextr|bls|bzhi|s[ah][lr]x|rorx|mulx)/ {
    if (in_avx2) has_avx2 = 1; else if (!in_avx512) wrong[name] = $2
}
END {
    failed = !has_avx2 || !has_avx512
    if (failed) print "  FAILED: there is no AVX2 code, or no AVX-512 code"
    for (name in wrong) {
        print "  FAILED: " wrong[name] " in " name
        failed = 1
    }
    if (!failed) print "  wide instructions stay in their own functions"
    exit failed
}
