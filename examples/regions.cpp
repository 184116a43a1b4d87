// A region that ends with its scope, however that is left.
#include <stdexcept>
#include <tally/tally.h>

#include "pages.h"

static void load()
{
	tally::region region("load");

	touch_pages(500);
	throw std::runtime_error("the region ends all the same");
}

int main()
{
	try {
		load();
	} catch (const std::runtime_error &) {
		return 0;
	}
	return 1;
}
