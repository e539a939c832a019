# The release of xsimd that is fetched, and the oldest that is accepted.
set(elevation_xsimd_version 14.2.0)
