// Calls someone's function. It comes before their file, out of reach of their macros, and main.cpp after.
//
// The input is a count of calls and then their arguments: a string is a word, and a list a count and its words.
// The output is a result a line. Whatever the function prints goes to standard error.

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <unistd.h>
#ifdef _WIN32
#include <process.h>
#else
#include <sys/wait.h>
#endif

namespace gridway_harness {

// Set up before their globals, whose constructors may print.
static const int results = dup(STDOUT_FILENO);
static const int diverted = dup2(STDERR_FILENO, STDOUT_FILENO);

inline void take(std::string& word) { std::cin >> word; }

inline void take(std::vector<char>& row) {
    std::string word;
    take(word);
    row.assign(word.begin(), word.end());
}

template <class Item> void take(std::vector<Item>& list) {
    std::size_t count = 0;
    std::cin >> count;
    list.resize(count);
    for (Item& item : list) take(item);
}

template <class Call> void answer(Call call) {
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::string line = std::to_string(call()) + "\n";
    std::exit(write(results, line.data(), line.size()) < 0);
}

inline void give_up() {
    std::perror("cannot call the function");
    std::exit(1);
}

// Each call has a process of its own, as on the judges, so globals start afresh. This one ends as a failed one did.
#ifdef _WIN32
// There is no fork, so the program starts again, is told which call to make, and reads the input anew.
template <class Call> void call_apart(std::size_t number, Call call) {
    std::string name = std::to_string(number);
    if (__argc > 1) return name == __argv[1] ? answer(call) : void();
    lseek(STDIN_FILENO, 0, SEEK_SET);
    dup2(results, STDOUT_FILENO);
    errno = 0;
    int status = _spawnl(_P_WAIT, __argv[0], "solution", name.c_str(), nullptr);
    if (status == -1 && errno) give_up();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (status) std::exit(status);
}
#else
template <class Call> void call_apart(std::size_t, Call call) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) answer(call);
    if (child < 0 || waitpid(child, &status, 0) < 0) give_up();
    if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
    if (status) std::exit(WEXITSTATUS(status));
}
#endif

template <class Result, class... Parameters, class Function> void call_each(Function function) {
    static_assert(sizeof...(Parameters) == GRIDWAY_ARITY, "the function must take the arguments " GRIDWAY_PARAMETERS);
    static_assert(std::is_integral_v<Result> && !std::is_same_v<Result, bool>, "the function must return an int");
    std::size_t count = 0;
    std::cin >> count;
    std::vector<std::tuple<std::decay_t<Parameters>...>> calls(count);
    for (auto& call : calls) std::apply([](auto&... arguments) { (take(arguments), ...); }, call);
    std::cout.flush();
    std::fflush(nullptr);
    for (std::size_t number = 0; number < count; number++) {
        auto pass = [&](auto&... arguments) { return function(std::forward<Parameters>(arguments)...); };
        call_apart(number, [&] { return std::apply(pass, calls[number]); });
    }
}

template <class Result, class... Parameters> void run(Result (*function)(Parameters...)) {
    call_each<Result, Parameters...>(function);
}

template <class Result, class Owner, class... Parameters> void run(Result (Owner::*method)(Parameters...)) {
    static Owner owner;  // Its arrays may be too large for the stack.
    call_each<Result, Parameters...>([=](auto&&... all) { return (owner.*method)(decltype(all)(all)...); });
}

template <class Result, class Owner, class... Parameters> void run(Result (Owner::*method)(Parameters...) const) {
    static Owner owner;
    call_each<Result, Parameters...>([=](auto&&... all) { return (owner.*method)(decltype(all)(all)...); });
}

}  // namespace gridway_harness

// Their file may have a main for trying the function out.
#define main gridway_unused_main
