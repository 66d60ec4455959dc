// Calls someone's function. It comes before their file, out of reach of their macros, and main.cpp after.
//
// The input is a count of calls and then their arguments: a string is a word, and a list a count and its words.
// The output is a result a line. Whatever the function prints goes to standard error.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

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

// Each call has a process of its own, as on the judges, so globals start afresh. This one ends as a failed one did.
template <class Call> void call_apart(Call call) {
    int status = 0;
    std::cout.flush();
    std::fflush(nullptr);
    pid_t child = fork();
    if (child == 0) {
        std::setvbuf(stdout, nullptr, _IONBF, 0);
        dprintf(results, "%s\n", std::to_string(call()).c_str());
        std::exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        std::perror("cannot call the function");
        std::exit(1);
    }
    if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
    if (status) std::exit(WEXITSTATUS(status));
}

template <class Result, class... Parameters, class Function> void call_each(Function function) {
    static_assert(sizeof...(Parameters) == GRIDWAY_ARITY, "the function must take the arguments " GRIDWAY_PARAMETERS);
    static_assert(std::is_integral_v<Result> && !std::is_same_v<Result, bool>, "the function must return an int");
    std::size_t count = 0;
    std::cin >> count;
    std::vector<std::tuple<std::decay_t<Parameters>...>> calls(count);
    for (auto& call : calls) std::apply([](auto&... arguments) { (take(arguments), ...); }, call);
    for (auto& call : calls) {
        auto pass = [&](auto&... arguments) { return function(std::forward<Parameters>(arguments)...); };
        call_apart([&] { return std::apply(pass, call); });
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
