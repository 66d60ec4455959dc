// What the C and C++ harnesses share.
//
// The input is the number of calls and then their arguments. A string is one word. A list is a count and its words.
// The output is one result per line. Anything that the function prints goes to standard error.

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include <unistd.h>
#ifdef _WIN32
#include <process.h>
#else
#include <sys/wait.h>
#endif

static int gridway_results;

// Runs before the constructors of the user's globals, which may print.
__attribute__((constructor(101))) static void gridway_redirect_stdout(void) {
    gridway_results = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
}

static void gridway_answer(long long result) {
    char line[32];
    exit(write(gridway_results, line, snprintf(line, sizeof line, "%lld\n", result)) < 0);
}

static void gridway_give_up(void) {
    perror("cannot call the function");
    exit(1);
}

// Each call runs in its own process, as on the judges, so globals are reset. Returns true in that process.
// The parent waits for it. If it fails, the parent ends with the same status or signal.
#ifdef _WIN32
// Windows has no fork, so the program restarts with the call's number as an argument, and reads the input again.
static int gridway_enter_call(int number) {
    if (__argc > 1) return atoi(__argv[1]) == number;
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    dup2(gridway_results, STDOUT_FILENO);
    errno = 0;
    int status = _spawnl(_P_WAIT, __argv[0], "solution", name, NULL);
    if (status == -1 && errno) gridway_give_up();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (status) exit(status);
    return 0;
}
#else
static int gridway_enter_call(int number) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) return 1;
    if (child < 0 || waitpid(child, &status, 0) < 0) gridway_give_up();
    if (WIFSIGNALED(status)) raise(WTERMSIG(status));
    if (status) exit(WEXITSTATUS(status));
    return 0;
}
#endif
