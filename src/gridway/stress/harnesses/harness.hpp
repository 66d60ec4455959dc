// Calls the user's function. It is included before the user's file, so that macros there cannot affect it.

#include <iostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "calls.h"

namespace gridway_harness {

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

template <class Result, class... Parameters, class Function> void call_each(Function function) {
    static_assert(sizeof...(Parameters) == GRIDWAY_ARITY, "the function must take the arguments " GRIDWAY_PARAMETERS);
    static_assert(std::is_integral_v<Result> && !std::is_same_v<Result, bool>, "the function must return an int");
    std::size_t count = 0;
    std::cin >> count;
    std::vector<std::tuple<std::decay_t<Parameters>...>> calls(count);
    for (auto& call : calls) std::apply([](auto&... arguments) { (take(arguments), ...); }, call);
    std::cout.flush();
    for (std::size_t number = 0; number < count; number++) {
        auto pass = [&](auto&... arguments) { return function(std::forward<Parameters>(arguments)...); };
        if (gridway_enter_call(number)) gridway_answer(std::apply(pass, calls[number]));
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
