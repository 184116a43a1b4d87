/*
 * Named regions of a program. These two calls are all that it adds: they need no set-up, nest, and
 * work from any thread. TALLY_EVENTS says what to count. At exit the results go to a file in the
 * folder TALLY_OUTPUT, or else to standard error as a table; see docs/regions.md.
 *
 * Unlike the rest of the library, regions keep state for the whole process, and print. Defining
 * TALLY_NO_REGIONS compiles them out, so that the program needs no library.
 */
#ifndef TALLY_REGION_H
#define TALLY_REGION_H

#ifdef TALLY_NO_REGIONS

static inline int tally_region_begin(const char *name)
{
	(void)name;
	return 0;
}

static inline int tally_region_end(const char *name)
{
	(void)name;
	return 0;
}

#else

/* Binding the first call lazily would count the dynamic linker's work as the region's. */
#if defined(__GNUC__) && !defined(__clang__)
#define TALLY_BIND_EARLY __attribute__((noplt))
#else
#define TALLY_BIND_EARLY
#endif

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The name is copied. Both return 0 or a negative enum tally_code, which is safe to ignore: misuse
 * is reported with the results, and spoils no other region.
 */
TALLY_BIND_EARLY int tally_region_begin(const char *name);
TALLY_BIND_EARLY int tally_region_end(const char *name);

#ifdef __cplusplus
}
#endif

#undef TALLY_BIND_EARLY
#endif

#ifdef __cplusplus
extern "C++" {
namespace tally
{

/* A region that lasts as long as the object. So must the name. */
class region
{
      public:
	explicit region(const char *name) noexcept : name_(name)
	{
		tally_region_begin(name_);
	}
	~region()
	{
		tally_region_end(name_);
	}
	region(const region &) = delete;
	region &operator=(const region &) = delete;

      private:
	const char *name_;
};

} /* namespace tally */
}
#endif

#endif
