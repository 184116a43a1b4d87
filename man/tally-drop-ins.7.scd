# NAME

tally-drop-ins - tally under programs written for libpfm or PAPI

# DESCRIPTION

Each drop-in is in a folder of its own under _tally/_ beside _libtally.so_. A
program uses it only if that folder is in *LD_LIBRARY_PATH*, so the system's own
libraries stay as they are.

_tally/pfm4_
	_libpfm.so.4_, for programs built for libpfm 4.

_tally/papi_
	_libpapi.so.7.0_ and _libpapi.so.7.2_, with the CPU components.

_tally/pfm3_, _tally/pfm2_
	_libpfm.so.3_, and libpfm 2 for programs that are compiled again.

To build a program without the original's headers, use the pkg-config names
*tally-pfm4*, *tally-papi*, *tally-papi-7.2*, *tally-pfm3* and *tally-pfm2*.

# THE EVENT CHOOSER

*papi_event_chooser* *PRESET*|*NATIVE* _EVENT_...

lists the presets, or the native events, that can still be added beside the
given events. It is in _tally/papi/bin_. *tally-choose*(1) answers the same
question, with reasons.

# ENVIRONMENT

*TALLY_CPU*
	Answer for this CPU and not for this machine. Its events cannot be counted.

*PAPI_VERBOSE*
	Print the cause and cure of each of PAPI's refusals.

The guides list the originals' own variables.

# EXAMPLES

```
libdir=$(pkg-config --variable=libdir tally-papi)
LD_LIBRARY_PATH=$libdir/tally/pfm4 papi_native_avail
TALLY_CPU=spr $libdir/tally/papi/bin/papi_event_chooser PRESET PAPI_L2_DCM
```

# SEE ALSO

*tally*(1), *libtally*(3)

The guides are _drop-ins.md_, _papi.md_ and _registers.md_; see *tally*(1) for
their folder.
