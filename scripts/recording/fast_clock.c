// Preloaded into Debian's cron. Its clock runs from CLOCK_FROM to CLOCK_UNTIL without waiting, and each job
// prints the time and its command instead of running.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static time_t slept;
static int is_job;

time_t time(time_t *out) {
    time_t now = atol(getenv("CLOCK_FROM")) + slept;
    if (out) *out = now;
    return now;
}

// After a jump of the clocks cron waits ten seconds between missed minutes; they all count as its first.
unsigned sleep(unsigned seconds) {
    if (seconds != 10) slept += seconds;
    if (time(NULL) > atol(getenv("CLOCK_UNTIL"))) _exit(0);
    return 0;
}

pid_t fork(void) {
    if (is_job) return 0;
    pid_t child = ((pid_t (*)(void))dlsym(RTLD_NEXT, "fork"))();
    is_job = child == 0;
    if (child > 0) waitpid(child, NULL, 0);
    return child;
}

// cron logs a job just before it would run it.
void __syslog_chk(int priority, int flag, const char *format, ...) {
    (void)priority, (void)flag;
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!is_job) return;
    dprintf(STDOUT_FILENO, "%ld %s\n", time(NULL), line);
    _exit(0);
}

int pam_start(void) { return 0; }
int pam_set_item(void) { return 0; }
int pam_acct_mgmt(void) { return 0; }
int pam_setcred(void) { return 0; }
int pam_open_session(void) { return 0; }
