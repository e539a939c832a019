#include <elevation/elevation.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    printf("the library is %s, and the package %s\n", elv_version(), PACKAGE_VERSION);
    return strcmp(elv_version(), PACKAGE_VERSION) == 0 ? 0 : 1;
}
