# shellcheck shell=sh
# Installs the build in $scratch, given its PREFIX and LIBDIR, and makes that the tally in use.
. "$TEST_SOURCE/tests/support/tap.sh"

prefix=$scratch/root$1
libdir=$prefix/$2
meson install -C "$TEST_BUILD" --no-rebuild --destdir "$scratch/root" >/dev/null || exit
sed -i "s|^prefix=.*|prefix=$prefix|" "$libdir"/pkgconfig/*.pc

export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$libdir/pkgconfig" MANPATH="$prefix/share/man"
export LC_ALL=C.UTF-8

subcommands() {
	tally --help | sed -En 's/^  ([a-z]+) .*/\1/p'
}

# Each paragraph comes on one line.
read_page() {
	MANWIDTH=2000 man --no-justification --no-hyphenation "$@"
}
