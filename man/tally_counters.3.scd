@NAME@
count events in a program

@HEAD@

@REFERENCE@
# EXAMPLES

```
#include <err.h>
#include <stdio.h>
#include <tally/tally.h>

int main(void)
{
    const char *event = "task-clock:u";
    struct tally_error error = TALLY_ERROR_INIT;
    struct tally_counters *counters;

    if (tally_counters_open(NULL, event, NULL, &counters, &error))
        errx(2, "%s\\nhint: %s", error.message, error.hint);
    tally_counters_start(counters, NULL);
    puts("the work to count");
    tally_counters_stop(counters, NULL);
    printf("%.0f ns\\n", tally_counters_amount(counters, event));
    tally_counters_close(counters);
    return 0;
}
```

# SEE ALSO

*libtally*(3), *tally_region*(3), *tally-stat*(1)
