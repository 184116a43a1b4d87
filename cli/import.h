/* The part of `tally import` that both of its programs need. */
#ifndef TALLY_CLI_IMPORT_H
#define TALLY_CLI_IMPORT_H

#define IMPORT_SUMMARY "Make a pack of newer CPUs, descriptions and metrics from their sources"

#endif
