/* What the tests of the drop-in share. */
#ifndef TALLY_TESTS_PAPI_CLIENT_H
#define TALLY_TESTS_PAPI_CLIENT_H

#include <papi.h>
#include <stdio.h>

#include "support/test.h"

#define assert_papi(call) assert_int_equal(call, PAPI_OK)

/* A test case that finds the library shut down, and leaves it so. */
#define CASE(name) cmocka_unit_test_teardown(name, shut_down)

static inline int shut_down(void **state)
{
	(void)state;
	PAPI_shutdown();
	unsetenv("TALLY_CPU");
	unsetenv("TALLY_SYSROOT");
	unsetenv("PAPI_CSV_EVENT_FILE");
	return 0;
}

static inline int code_of(const char *name)
{
	int code = 0;

	if (PAPI_event_name_to_code(name, &code) != PAPI_OK)
		fail_msg("%s has no code", name);
	return code;
}

/* Initialises the library if need be. The names end with NULL. */
static inline int set_of(const char *const *names)
{
	int set = PAPI_NULL;

	assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
	assert_papi(PAPI_create_eventset(&set));
	for (; *names; names++)
		assert_papi(PAPI_add_event(set, code_of(*names)));
	return set;
}

#define SET_OF(...) set_of((const char *const[]){ __VA_ARGS__, NULL })

#endif
