// Counts a loop with several events, and shows how far each count can be trusted.
#include <iostream>
#include <memory>

#include <tally/tally.h>

int main(int argc, char **argv)
{
	const char *events = argc > 1 ? argv[1] : "task-clock:u,page-faults:u";
	tally_error error = TALLY_ERROR_INIT;
	tally_counters *opened = nullptr;

	if (tally_counters_open(nullptr, events, nullptr, &opened, &error) != 0) {
		std::cerr << error.message << "\nhint: " << error.hint << '\n';
		return 1;
	}
	const std::unique_ptr<tally_counters, decltype(&tally_counters_close)> counters(
		opened, tally_counters_close);

	tally_counters_start(counters.get(), nullptr);
	for (volatile int i = 0; i < 10000000;)
		i = i + 1;
	tally_counters_stop(counters.get(), nullptr);
	for (size_t i = 0; const tally_value *value = tally_counters_value(counters.get(), i); i++)
		std::cout << value->name << " (" << tally_status_name(value->status)
			  << "): " << value->count << '\n';
	return 0;
}
