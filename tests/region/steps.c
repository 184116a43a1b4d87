/*
 * steps STEP...: a program with regions, written on the command line.
 *
 *   +NAME, -NAME    begins and ends a region; the names NULL and LONG stand for such names
 *   N, spin=N       touches N pages; spins for N passes
 *   repeat=N ... .  runs the steps up to the dot so often
 *   thread=N ... .  runs them in N threads at once, and joins those
 *   detach ... .    the same in one thread that repeats them until the program exits
 *   fork ... .      runs them in a child, which then exits, and waits for it
 *   cd, close       changes the folder; closes all descriptors above 2
 *   reuse           opens two files
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tally/region.h>

#include "../../examples/pages.h"
#include "support/spin.h"

#define MAX_THREADS 64

static char **run(char **steps);

static const char *name_of(const char *word)
{
	static _Thread_local char long_name[5000];

	if (strcmp(word, "LONG") == 0)
		return memset(long_name, 'x', sizeof(long_name) - 1);
	return strcmp(word, "NULL") == 0 ? NULL : word;
}

static unsigned long number_in(const char *step)
{
	return strtoul(strchr(step, '=') + 1, NULL, 10);
}

static void *run_once(void *steps)
{
	return run(steps);
}

static void *run_forever(void *steps)
{
	while (run(steps))
		usleep(100);
	return NULL;
}

static char **run_threads(char **steps, unsigned long count)
{
	pthread_t threads[MAX_THREADS];
	void *end = NULL;

	for (unsigned long i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, run_once, steps);
	for (unsigned long i = 0; i < count; i++)
		pthread_join(threads[i], &end);
	return end;
}

static char **skip_to_dot(char **steps)
{
	while (*steps && strcmp(*steps, ".") != 0)
		steps++;
	return steps;
}

static char **run_aside(char **step)
{
	pthread_t thread;

	if (strcmp(*step, "detach") == 0) {
		pthread_create(&thread, NULL, run_forever, step + 1);
		pthread_detach(thread);
		usleep(50000);
	} else if (fork() == 0) {
		exit(!run(step + 1));
	} else {
		wait(NULL);
	}
	return skip_to_dot(step);
}

/* Returns the last word that it has used. */
static char **run_step(char **step)
{
	if (**step == '+') {
		tally_region_begin(name_of(*step + 1));
	} else if (**step == '-') {
		tally_region_end(name_of(*step + 1));
	} else if (strncmp(*step, "spin=", 5) == 0) {
		spin(number_in(*step));
	} else if (strncmp(*step, "repeat=", 7) == 0) {
		for (unsigned long i = number_in(*step); i; i--)
			run(step + 1);
		return skip_to_dot(step);
	} else if (strncmp(*step, "thread=", 7) == 0) {
		return run_threads(step + 1, number_in(*step));
	} else if (strcmp(*step, "detach") == 0 || strcmp(*step, "fork") == 0) {
		return run_aside(step);
	} else if (strcmp(*step, "cd") == 0) {
		return chdir("/") == 0 ? step : NULL;
	} else if (strcmp(*step, "close") == 0) {
		closefrom(3);
	} else if (strcmp(*step, "reuse") == 0) {
		return open("/proc/self/exe", O_RDONLY) >= 0 && open("/dev/zero", O_RDONLY) >= 0
			       ? step
			       : NULL;
	} else {
		touch_pages(strtoul(*step, NULL, 10));
	}
	return step;
}

static char **run(char **steps)
{
	while (*steps && strcmp(*steps, ".") != 0) {
		steps = run_step(steps);
		if (!steps)
			exit(1);
		steps++;
	}
	return steps;
}

int main(int argc, char **argv)
{
	return argc < 2 || !run(argv + 1);
}
