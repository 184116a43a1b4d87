@NAME@
turn the names of events into encodings

@HEAD@

@REFERENCE@
# EXAMPLES

```
#include <linux/perf_event.h>
#include <stdio.h>
#include <tally/tally.h>

int main(void)
{
    struct tally_context_options options = {
        .size = sizeof(options),
        .cpu = "skylake",
    };
    struct tally_context *context;
    struct perf_event_attr attr;

    if (tally_context_open(&options, &context, NULL))
        return 1;
    int failed = tally_encode(context, "L2_RQSTS.MISS:u", &attr,
                              sizeof(attr), NULL);
    if (!failed)
        printf("%#llx\\n", attr.config);
    tally_context_close(context);
    return failed ? 1 : 0;
}
```

# SEE ALSO

*libtally*(3), *tally_context*(3), *tally-encode*(1), *perf_event_open*(2)
