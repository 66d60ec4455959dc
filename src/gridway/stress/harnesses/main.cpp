// Comes after harness.hpp and the file under test.

#undef main
#undef int

int main() { gridway_harness::run(&GRIDWAY_FUNCTION); }
